package io.framemill.internal.clip;

import io.framemill.internal.format.RowHeader;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Plan;
import io.framemill.spi.Recipe;
import io.framemill.spi.Resize;
import io.framemill.spi.Tensor;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** A piece that is being decoded: it settles the clips, and feeds their frames to buffers. */
final class PieceDecoder implements AutoCloseable {
  /** The default time limit allows for decoding this slowly. */
  private static final double SLOWEST_PIXELS_PER_SECOND = 5e6;

  /**
   * A clip that is about to be decoded.
   *
   * @param whole its header, in its first view and in one part
   */
  record Planned(Clip clip, Resize resize, RowHeader whole, Measurement measurement) {}

  /** Says, with {@link #fill}, what is to get a clip's frames. */
  @FunctionalInterface
  interface ClipVisitor {
    void visit(Planned clip) throws VideoException, IOException;
  }

  /** Says whether a clip can be made now. */
  @FunctionalInterface
  interface Room {
    boolean test(Clip clip) throws VideoException, IOException;
  }

  private record Visited(int number, long rows, Measurement measurement) {}

  private final ClipWorker worker;
  private final SampledVideo sampled;
  private final long framesBefore;
  private final RetainedFrames retained = new RetainedFrames();
  private final FrameAssembler assembler =
      new FrameAssembler(this::read, FrameAssembler.BUDGET_BYTES);
  private final Measurement.SharedPreviews previews = new Measurement.SharedPreviews();
  private final Map<List<Object>, List<Tensor>> extras = new HashMap<>();
  private final List<Visited> visited = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private List<Clip> clips = List.of();
  private List<Integer> cuts = List.of();
  private ClipSet wanted = ClipSet.NONE;
  private Runnable beforeRead = () -> {};

  /** Which retained frames outlast their use. */
  private IntPredicate neededLater = frame -> false;

  PieceDecoder(Piece piece, ClipWorker worker) throws VideoException, IOException {
    this.worker = worker;
    Estimate planned = piece.plan();
    worker.deadline().allow(planned == null ? 0 : piece.share().cost() / SLOWEST_PIXELS_PER_SECOND);
    sampled = new SampledVideo(piece.request(), worker);
    framesBefore = sampled.video().framesDecoded();
    if (planned == null) {
      int[] frames = sampled.framesOf(sampled.clipsOrCandidates());
      worker
          .deadline()
          .allow(
              sampled.video().picturesToDecode(frames)
                  * (sampled.seen().size().area() / SLOWEST_PIXELS_PER_SECOND));
    } else if (!piece
        .fingerprint()
        .equals(sampled.file().fingerprint(piece.request(), piece.fingerprint()))) {
      throw new IOException("it changed after it was planned");
    } else if (!planned.digest().equals(sampled.digest())) {
      throw sampled.recipe().sampler().blame("gave another plan when it was asked again");
    }
    if (sampled.plan() instanceof Plan.Fixed fixed) {
      clips = fixed.clips();
      wanted = planned == null ? ClipSet.first(clips.size()) : piece.clips();
    }
  }

  SampledVideo sampled() {
    return sampled;
  }

  /** Sets what is done before each read, in which a frame's number may come again. */
  void beforeEachRead(Runnable action) {
    beforeRead = action;
  }

  /**
   * Shows the sampler its candidates, if it looks at content and has not seen them yet, and returns
   * the number of the video's clips.
   *
   * @param early visits the first clips meanwhile; the count in their headers is not yet right
   * @param hasRoom whether it can take a clip, with buffers that one read fills
   */
  int settle(ClipVisitor early, Room hasRoom) throws VideoException, IOException {
    if (clips.isEmpty() && sampled.plan() instanceof Plan.ByContent content) {
      Picking.Maker maker =
          (number, clip, later) -> {
            // A recipe's extras may read the video, which is being read already.
            if (sampled.recipe().conditioned().isPresent() || !hasRoom.test(clip)) {
              return false;
            }
            neededLater = later;
            visit(number, clip, number + 1, early);
            assembler.flush();
            neededLater = frame -> false;
            return true;
          };
      Picking picking = new Picking(sampled, content, retained, maker);
      clips = picking.pick();
      cuts = picking.cuts();
      wanted = ClipSet.first(clips.size());
    }
    return clips.size();
  }

  /** Visits the piece's clips that are left, in order, and fills their buffers. */
  void forEachClip(ClipVisitor visitor) throws VideoException, IOException {
    settle(visitor, clip -> false);
    for (int number : wanted.stream().skip(visited.size()).toArray()) {
      visit(number, clips.get(number), clips.size(), visitor);
    }
    assembler.flush();
  }

  private void visit(int number, Clip clip, int count, ClipVisitor visitor)
      throws VideoException, IOException {
    Resize resize = sampled.resize(clip);
    sampled
        .recipe()
        .resizer()
        .call(it -> it.warning(sampled.seen(), clip))
        .ifPresent(warnings::add);
    RowHeader whole = sampled.header(clip, resize, number, count);
    Measurement measurement = new Measurement(whole.frameIndices(), worker.settings(), previews);
    if (!worker.settings().curation().measuresNothing()) {
      assembler.add(measurement);
    }
    visited.add(
        new Visited(
            number, (long) resize.views().size() * sampled.parts(whole).size(), measurement));
    visitor.visit(new Planned(clip, resize, whole, measurement));
  }

  /** Has a buffer filled and finished in its turn, unless its clip is known to be dropped. */
  void fill(Planned clip, FrameAssembler.Buffer buffer) throws VideoException, IOException {
    if (!clip.measurement.isDropped()) {
      assembler.add(buffer);
    }
  }

  /** Hands over distinct, rising frames. A retained one is freed once it has served. */
  private void read(int[] frames, Video.Receiver receiver) throws VideoException, IOException {
    beforeRead.run();
    int next = 0;
    for (; next < frames.length && retained.has(frames[next]); next++) {
      worker.deadline().check();
      receiver.accept(frames[next], retained.get(frames[next]));
      if (!neededLater.test(frames[next])) {
        retained.release(frames[next]);
      }
    }
    sampled.video().read(Arrays.copyOfRange(frames, next, frames.length), receiver);
  }

  /** Returns the recipe's extra tensors for a clip. It may read the video, so not during a read. */
  List<Tensor> extras(RowHeader clip) throws VideoException, IOException {
    Optional<PluginInstance<Recipe>> recipe = sampled.recipe().conditioned();
    if (recipe.isEmpty()) {
      return List.of();
    }
    List<Object> shape = List.of(clip.frames(), clip.size());
    List<Tensor> tensors = extras.get(shape);
    if (tensors == null) {
      Conditioning.Inputs inputs = new ConditionInputs(clip.frames(), clip.size(), sampled, worker);
      tensors =
          recipe.get().call(it -> List.copyOf(it.conditioning().orElseThrow().tensors(inputs)));
      extras.put(shape, tensors);
    }
    return tensors;
  }

  DecodeReport report() throws VideoException, IOException {
    OpenVideo video = sampled.video();
    Map<String, ClipSet> dropped = new TreeMap<>();
    long rows = 0;
    for (Visited clip : visited) {
      clip.measurement
          .failedRule()
          .ifPresent(
              rule -> dropped.merge(rule.toString(), ClipSet.of(clip.number), ClipSet::plus));
      rows += clip.measurement.isDropped() ? 0 : clip.rows;
    }
    return new DecodeReport(
        wanted,
        clips.size(),
        dropped,
        cuts,
        rows,
        video.decoder(),
        video.fallback().orElse(null),
        Stream.concat(sampled.warnings().stream(), warnings.stream()).toList(),
        sampled.appearance(clips.get(0)).orElse(null),
        ClipCoverage.of(sampled.seen().frameCount(), clips.stream().map(Clip::frames).toList()),
        video.framesDecoded() - framesBefore,
        sampled.file().takeBytesRead());
  }

  @Override
  public void close() {
    retained.close();
  }
}
