package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.format.RowHeader;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Frame;
import io.framemill.spi.Plan;
import io.framemill.spi.Recipe;
import io.framemill.spi.Resize;
import io.framemill.spi.Sampler;
import io.framemill.spi.Tensor;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A piece that is being decoded: its clips are settled, and their frames can be read. */
final class PieceDecoder implements AutoCloseable {
  /** Candidates are kept up to here, so that the picked ones need no second decode. */
  private static final long MAX_RETAINED_BYTES = 256 << 20;

  /** The default time limit allows for decoding this slowly. */
  private static final double SLOWEST_PIXELS_PER_SECOND = 5e6;

  /** Takes a clip, what its resizer plans for it, and its header. */
  @FunctionalInterface
  interface ClipVisitor {
    void visit(Clip clip, Resize resize, RowHeader whole) throws VideoException, IOException;
  }

  private final ClipWorker worker;
  private final SampledVideo sampled;
  private final long framesBefore;
  private final Map<Integer, Frame.Retained> retained = new HashMap<>();
  private final Map<List<Object>, List<Tensor>> extras = new HashMap<>();
  private final List<Clip> clips;
  private final ClipSet wanted;
  private long retainedBytes;
  private long rows;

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
    try {
      clips =
          sampled.plan() instanceof Plan.ByContent content
              ? pick(content)
              : sampled.clipsOrCandidates();
    } catch (Throwable e) {
      close();
      throw e;
    }
    wanted =
        planned != null && sampled.plan() instanceof Plan.Fixed
            ? piece.clips()
            : ClipSet.first(clips.size());
  }

  private List<Clip> pick(Plan.ByContent plan) throws VideoException, IOException {
    PluginInstance<Sampler> sampler = sampled.recipe().sampler();
    sampled
        .video()
        .read(
            sampled.framesOf(List.of(plan.candidates())),
            (index, frame) -> {
              sampler.onFrame(it -> plan.picker().inspect(index - sampled.offset(), frame));
              retain(index, frame);
            });
    List<Clip> picked = sampled.check(sampler.call(it -> List.copyOf(plan.picker().pick())));
    int[] needed = sampled.framesOf(picked);
    List.copyOf(retained.keySet()).stream()
        .filter(frame -> Arrays.binarySearch(needed, frame) < 0)
        .forEach(this::release);
    return picked;
  }

  /** The first candidates are kept, so that a second decode can start where they end. */
  private void retain(int index, Frame frame) throws VideoException {
    if (retainedBytes < MAX_RETAINED_BYTES) {
      Frame.Retained kept = frame.retain();
      retained.put(index, kept);
      retainedBytes += kept.bytes();
    }
  }

  private void release(int frame) {
    Optional.ofNullable(retained.remove(frame)).ifPresent(Frame.Retained::close);
  }

  SampledVideo sampled() {
    return sampled;
  }

  /** Visits the piece's clips, in order. */
  void forEachClip(ClipVisitor visitor) throws VideoException, IOException {
    for (int index : wanted.stream().toArray()) {
      Clip clip = clips.get(index);
      Resize resize = sampled.recipe().resize(sampled.seen(), clip);
      RowHeader whole = sampled.header(clip, resize, index, clips.size());
      rows += (long) resize.views().size() * sampled.parts(whole).size();
      visitor.visit(clip, resize, whole);
    }
  }

  /** Hands over distinct, rising frames. A retained one serves once, and is then freed. */
  void read(int[] frames, Video.Receiver receiver) throws VideoException, IOException {
    int next = 0;
    for (; next < frames.length && retained.containsKey(frames[next]); next++) {
      worker.deadline().check();
      receiver.accept(frames[next], requireNonNull(retained.get(frames[next])));
      release(frames[next]);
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

  DecodeReport report() {
    OpenVideo video = sampled.video();
    return new DecodeReport(
        wanted,
        clips.size(),
        rows,
        video.decoder(),
        video.fallback().orElse(null),
        sampled.warnings(),
        ClipCoverage.of(sampled.seen().frameCount(), clips.stream().map(Clip::frames).toList()),
        video.framesDecoded() - framesBefore,
        sampled.file().takeBytesRead());
  }

  @Override
  public void close() {
    retained.values().forEach(Frame.Retained::close);
  }
}
