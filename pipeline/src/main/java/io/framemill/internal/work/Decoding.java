package io.framemill.internal.work;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.config.Settings;
import io.framemill.internal.format.Header;
import io.framemill.internal.plugin.Built;
import io.framemill.scores.Scores;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Frame;
import io.framemill.spi.Plan;
import io.framemill.spi.Recipe;
import io.framemill.spi.Sampler;
import io.framemill.spi.Tensor;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A piece that is being decoded: its clips are settled, and their frames can be read. */
final class Decoding implements AutoCloseable {
  /** Candidates are kept up to here, so that the picked ones need no second decode. */
  private static final long MAX_RETAINED_BYTES = 256 << 20;

  /** The default time limit allows for decoding this slowly. */
  private static final double SLOWEST_PIXELS_PER_SECOND = 5e6;

  private final Settings settings;
  private final Watch watch;
  private final Sources sources;
  private final Sampling sampling;
  private final Map<Integer, Frame.Retained> retained = new HashMap<>();
  private final Map<List<Object>, List<Tensor>> extras = new HashMap<>();
  private final List<Clip> clips;
  private final ClipSet wanted;
  private long retainedBytes;
  private long rows;

  Decoding(Piece piece, Settings settings, Watch watch) throws VideoException, IOException {
    this.settings = settings;
    this.watch = watch;
    watch.allow(piece.cost() / SLOWEST_PIXELS_PER_SECOND);
    sources = new Sources(settings.storage(), watch);
    sampling = new Sampling(piece.entry(), settings, sources.of(piece.entry()), watch);
    try {
      if (piece.digest() != null
          && !piece.fingerprint().equals(sources.fingerprint(piece.entry(), piece.fingerprint()))) {
        throw new IOException("it changed after it was planned");
      }
      if (piece.digest() != null && !piece.digest().equals(sampling.digest())) {
        throw sampling.treatment().sampler().blame("gave another plan when it was asked again");
      }
      clips =
          sampling.plan() instanceof Plan.ByContent content
              ? pick(content)
              : ((Plan.Fixed) sampling.plan()).clips();
    } catch (Throwable e) {
      close();
      throw e;
    }
    wanted =
        piece.digest() != null && sampling.plan() instanceof Plan.Fixed
            ? piece.clips()
            : ClipSet.first(clips.size());
  }

  private List<Clip> pick(Plan.ByContent plan) throws VideoException, IOException {
    Built<Sampler> sampler = sampling.treatment().sampler();
    sampling
        .video()
        .read(
            sampling.framesOf(List.of(plan.candidates())),
            (index, frame) -> {
              sampler.onFrame(it -> plan.picker().inspect(index - sampling.offset(), frame));
              retain(index, frame);
            });
    List<Clip> picked = sampling.check(sampler.call(it -> List.copyOf(plan.picker().pick())));
    int[] needed = sampling.framesOf(picked);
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

  Sampling sampling() {
    return sampling;
  }

  /** Returns the layouts of the piece's clips, in order. */
  List<ClipLayout> layouts() throws VideoException, IOException {
    List<ClipLayout> layouts = new ArrayList<>();
    for (int clip : wanted.stream().toArray()) {
      layouts.add(sampling.layout(clips.get(clip), clip, clips.size()));
    }
    rows = layouts.stream().mapToLong(ClipLayout::rows).sum();
    return layouts;
  }

  /** Hands over distinct, rising frames. A retained one serves once, and is then freed. */
  void read(int[] frames, Video.Receiver receiver) throws VideoException, IOException {
    int next = 0;
    for (; next < frames.length && retained.containsKey(frames[next]); next++) {
      watch.checkDeadline();
      receiver.accept(frames[next], requireNonNull(retained.get(frames[next])));
      release(frames[next]);
    }
    sampling.video().read(Arrays.copyOfRange(frames, next, frames.length), receiver);
  }

  /** Returns the recipe's extra tensors for a clip. It may read the video, so not during a read. */
  List<Tensor> extras(ClipLayout layout) throws VideoException, IOException {
    Optional<Built<Recipe>> recipe =
        sampling.treatment().recipe().filter(built -> built.instance().conditioning().isPresent());
    if (recipe.isEmpty()) {
      return List.of();
    }
    Header clip = layout.whole();
    List<Object> shape = List.of(clip.frames(), clip.size());
    List<Tensor> tensors = extras.get(shape);
    if (tensors == null) {
      Conditioning.Inputs inputs =
          new ConditionInputs(clip.frames(), clip.size(), sampling, sources, settings, watch);
      tensors =
          recipe.get().call(it -> List.copyOf(it.conditioning().orElseThrow().tensors(inputs)));
      extras.put(shape, tensors);
    }
    return tensors;
  }

  Served served() {
    OpenVideo video = sampling.video();
    return new Served(
        wanted,
        clips.size(),
        rows,
        video.decoder(),
        video.fallback().orElse(null),
        video.info().warnings(),
        Scores.coverage(sampling.seen().frameCount(), clips.stream().map(Clip::frames).toList()),
        video.framesDecoded(),
        watch.bytesRead());
  }

  @Override
  public void close() {
    retained.values().forEach(Frame.Retained::close);
    sampling.close();
  }
}
