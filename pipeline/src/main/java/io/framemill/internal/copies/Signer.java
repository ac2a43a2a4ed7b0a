package io.framemill.internal.copies;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.bars.Edges;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.Spread;
import io.framemill.spi.Region;
import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.internal.Luma;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Signature} of one stored view. */
public final class Signer {
  private static final int MOMENTS = 16;

  /** A mean of several frames changes little when a copy's frames fall between the original's. */
  private static final int FRAMES_A_MOMENT = 3;

  /** The most points that are looked at along each side. */
  private static final int GRID = 256;

  // Strengths of a spectrum. An empty room on camera changes by 0.012, and a fading title by 0.003.
  private static final double BLANK = 0.005;
  private static final double STILL = 0.006;
  private static final double STILL_IF_A_CARD = 0.1;

  /** A card has at least this share of its picture in one level of grey. */
  private static final double PLAIN_SHARE = 0.7;

  /** A picture that has this share of its source counts as having no bars. */
  private static final double NEARLY_ALL = 0.95;

  private final RowHeader view;
  private final int[] slots;
  private final int[] rows;
  private final int[] columns;

  /** By moment, the mean of its frames at each point. */
  private final float[][][] pictures;

  private final int[] framesIn;
  private final float[] seconds;
  private @Nullable Edges edges;
  private long sourceArea;

  public Signer(RowHeader view) {
    this.view = view;
    slots = Spread.slots(MOMENTS * FRAMES_A_MOMENT, view.frames());
    rows = points(view.size().height());
    columns = points(view.size().width());
    pictures = new float[Math.min(MOMENTS, slots.length)][rows.length][columns.length];
    framesIn = new int[pictures.length];
    seconds = new float[pictures.length];
    Arrays.stream(slots).forEach(slot -> framesIn[momentOf(slot)]++);
  }

  private static int[] points(int side) {
    int count = Math.min(GRID, side);
    return IntStream.range(0, count).map(point -> (2 * point + 1) * side / (2 * count)).toArray();
  }

  private int momentOf(int slot) {
    return Arrays.binarySearch(slots, slot) * pictures.length / slots.length;
  }

  public boolean wants(int slot) {
    return Arrays.binarySearch(slots, slot) >= 0;
  }

  public void add(int slot, Luma frame) {
    int moment = momentOf(slot);
    float weight = 1f / framesIn[moment];
    for (int y = 0; y < rows.length; y++) {
      float[] line = pictures[moment][y];
      for (int x = 0; x < columns.length; x++) {
        line[x] += weight * frame.at(rows[y], columns[x]);
      }
    }
    seconds[moment] += weight * (float) Math.abs(view.timestamps()[slot] - view.timestamps()[0]);
    edges = edges == null ? Edges.of(frame) : edges.plus(Edges.of(frame));
  }

  /**
   * Returns the signature.
   *
   * @param source where the whole source frame lies in the view, beyond which it may reach
   * @param sourceSize the size that this had before the resize
   */
  public Signature finish(Region source, Size sourceSize) {

    Region inside = requireNonNull(edges).picture(1).orElse(Region.of(view.size()));
    float[][] mean = new float[rows.length][columns.length];
    float[][] activity = new float[rows.length][columns.length];
    for (int y = 0; y < rows.length; y++) {
      for (float[][] picture : pictures) {
        Spectrum.addScaled(picture[y], 1f / pictures.length, mean[y]);
      }
      for (float[][] picture : pictures) {
        addDistance(picture[y], mean[y], activity[y]);
      }
    }
    Size grid = new Size(rows.length, columns.length);
    Framing framing = Framing.of(view.size(), inside, source);
    sourceArea = sourceArea(sourceSize.area() * framing.shareOfSource());
    boolean isCard = isCard(mean, inside);
    Signature signature =
        signature(
            new Spectrum.Transform(grid, framing.down().middle(), framing.across().middle()),
            mean,
            activity);
    if (signature.strongestChange() >= (isCard ? STILL_IF_A_CARD : Likeness.FAINT)) {
      return signature;
    }
    // Where the middle says so little, the edges have to tell the clip from others.
    Spectrum.Transform whole =
        new Spectrum.Transform(grid, framing.down().all(), framing.across().all());
    signature = signature(whole, mean, activity);
    if (signature.strongestChange() >= (isCard ? STILL_IF_A_CARD : STILL)) {
      return signature;
    }
    return whole.of(mean).strength() < BLANK
        ? signature(signature.look(), signature.activity(), List.of())
        : ofStill(signature, mean);
  }

  /**
   * Bars are found only to within a stored pixel, which must not put a boxed copy before its
   * original.
   */
  private long sourceArea(double withoutBars) {
    long whole = view.video().size().area();
    return withoutBars > NEARLY_ALL * whole ? whole : (long) (NEARLY_ALL * withoutBars);
  }

  private Signature signature(Spectrum.Transform transform, float[][] mean, float[][] activity) {
    Spectrum look = transform.of(mean);
    List<Signature.Moment> moments = new ArrayList<>();
    for (float[][] picture : pictures) {
      Spectrum own = transform.of(picture);
      // A fade or a change of exposure scales the whole picture, and is the same in any scene.
      Spectrum change = own.minus(own.shareOf(look), look);
      moments.add(
          new Signature.Moment(
              seconds[moments.size()], own.signs(), change.signs(), change.strength()));
    }
    return signature(look.signs(), transform.of(activity).signs(), moments);
  }

  /**
   * Coarse terms cannot tell one title from the next. So a still clip gets made-up changes, which
   * only the same pixels at the same place in a video share.
   */
  private Signature ofStill(Signature real, float[][] mean) {
    RandomGenerator bits =
        new SplittableRandom(
            ((long) Arrays.deepHashCode(mean) << Integer.SIZE)
                + Arrays.hashCode(view.frameIndices()));
    return signature(
        real.look(),
        Hash.random(bits),
        real.moments().stream()
            .map(
                moment ->
                    new Signature.Moment(moment.seconds(), moment.look(), Hash.random(bits), 1))
            .toList());
  }

  private Signature signature(Hash look, Hash activity, List<Signature.Moment> moments) {
    IntSummaryStatistics frames = Arrays.stream(view.frameIndices()).summaryStatistics();
    return new Signature(
        sourceArea, new Span(frames.getMin(), frames.getMax() + 1), look, activity, moments);
  }

  private static void addDistance(float[] one, float[] other, float[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += Math.abs(one[x] - other[x]);
    }
  }

  private boolean isCard(float[][] picture, Region inside) {
    int[] down = placesOf(rows, inside.top(), inside.bottom());
    int[] across = placesOf(columns, inside.left(), inside.right());
    int[] counts = new int[257];
    for (int y : down) {
      for (int x : across) {
        counts[(int) picture[y][x]]++;
      }
    }
    return IntStream.range(1, 256)
        .anyMatch(
            level ->
                counts[level - 1] + counts[level] + counts[level + 1]
                    >= PLAIN_SHARE * down.length * across.length);
  }

  private static int[] placesOf(int[] points, int from, int to) {
    return IntStream.range(0, points.length)
        .filter(at -> points[at] >= from && points[at] < to)
        .toArray();
  }
}
