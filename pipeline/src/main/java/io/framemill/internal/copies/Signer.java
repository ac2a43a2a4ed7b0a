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

  /**
   * Only this share of each side counts. A crop to the nearest of the usual shapes leaves that much
   * of any source, stretched or not, and most logos and subtitles lie outside.
   */
  private static final double MIDDLE = 0.76;

  /** With less, what tells the clip from others happens at its edges, so all of it counts. */
  private static final double LEAST_ACTIVITY_IN_MIDDLE = 0.25;

  // Strengths of a spectrum. An empty room on camera changes by 0.012, and a fading title by 0.003.
  private static final double BLANK = 0.005;
  private static final double STILL = 0.006;
  private static final double STILL_IF_A_CARD = 0.1;

  /** A card has at least this share of its picture in one level of grey. */
  private static final double PLAIN_SHARE = 0.7;

  private final RowHeader view;
  private final int[] slots;
  private final int[] rows;
  private final int[] columns;

  /** By moment, the mean of its frames at each point. */
  private final float[][][] pictures;

  private final int[] framesIn;
  private final float[] seconds;
  private @Nullable Edges edges;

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
   */
  public Signature finish(Region source) {
    Region stored = Region.of(view.size());
    Region inside = requireNonNull(edges).picture(1).orElse(stored);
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
    Region whole =
        onGrid(new Span(inside.top(), inside.bottom()), new Span(inside.left(), inside.right()));
    Region middle =
        onGrid(
            middle(inside.top(), inside.bottom(), source.top(), source.bottom(), stored.bottom()),
            middle(inside.left(), inside.right(), source.left(), source.right(), stored.right()));
    Region part =
        meanOf(activity, middle) >= LEAST_ACTIVITY_IN_MIDDLE * meanOf(activity, whole)
            ? middle
            : whole;
    Spectrum.Transform transform = new Spectrum.Transform(part);
    Spectrum look = transform.of(mean);
    Signature signature =
        signature(look.signs(), transform.of(activity).signs(), moments(transform, look));
    if (signature.strongestChange() >= (isCard(mean, part) ? STILL_IF_A_CARD : STILL)) {
      return signature;
    }
    return look.strength() < BLANK
        ? signature(signature.look(), signature.activity(), List.of())
        : ofStill(signature, mean);
  }

  /** Returns the middle of a picture along one side: between its bars, or else of its source. */
  private static Span middle(int from, int to, int sourceFrom, int sourceTo, int side) {
    int start = from > 0 ? from : sourceFrom;
    int end = to < side ? to : sourceTo;
    int margin = (int) Math.round((end - start) * (1 - MIDDLE) / 2);
    Span middle = new Span(Math.max(from, start + margin), Math.min(to, end - margin));
    return middle.to() - middle.from() > (to - from) / 2 ? middle : new Span(from, to);
  }

  private List<Signature.Moment> moments(Spectrum.Transform transform, Spectrum look) {
    List<Signature.Moment> moments = new ArrayList<>();
    for (float[][] picture : pictures) {
      Spectrum own = transform.of(picture);
      // A fade or a change of exposure scales the whole picture, and is the same in any scene.
      Spectrum change = own.minus(own.shareOf(look), look);
      moments.add(
          new Signature.Moment(
              seconds[moments.size()], own.signs(), change.signs(), change.strength()));
    }
    return moments;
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
        view.video().size().area(),
        new Span(frames.getMin(), frames.getMax() + 1),
        look,
        activity,
        moments);
  }

  private Region onGrid(Span down, Span across) {
    int top = firstFrom(rows, down.from());
    int left = firstFrom(columns, across.from());
    return new Region(
        top,
        left,
        new Size(firstFrom(rows, down.to()) - top, firstFrom(columns, across.to()) - left));
  }

  private static int firstFrom(int[] points, int place) {
    int found = Arrays.binarySearch(points, place);
    return found >= 0 ? found : -found - 1;
  }

  private static void addDistance(float[] one, float[] other, float[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += Math.abs(one[x] - other[x]);
    }
  }

  private static double meanOf(float[][] picture, Region part) {
    double sum = 0;
    for (int y = part.top(); y < part.bottom(); y++) {
      for (int x = part.left(); x < part.right(); x++) {
        sum += picture[y][x];
      }
    }
    return sum / part.size().area();
  }

  private static boolean isCard(float[][] picture, Region inside) {
    int[] counts = new int[257];
    for (int y = inside.top(); y < inside.bottom(); y++) {
      for (int x = inside.left(); x < inside.right(); x++) {
        counts[(int) picture[y][x]]++;
      }
    }
    return IntStream.range(1, 256)
        .anyMatch(
            level ->
                counts[level - 1] + counts[level] + counts[level + 1]
                    >= PLAIN_SHARE * inside.size().area());
  }
}
