package io.framemill.internal.work;

import io.framemill.internal.Hashes;
import io.framemill.internal.config.Settings;
import io.framemill.internal.format.Header;
import io.framemill.internal.format.Origin;
import io.framemill.internal.format.Place;
import io.framemill.internal.input.Entry;
import io.framemill.internal.input.Order;
import io.framemill.internal.plugin.Treatment;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Limits;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** An open video, with the plan that its sampler has for it. */
final class Sampling implements AutoCloseable {
  private final Entry entry;
  private final Settings settings;
  private final Treatment treatment;
  private final OpenVideo video;
  private final int offset;
  private final VideoInfo seen;
  private final Plan plan;

  Sampling(Entry entry, Settings settings, Source source, Watch watch)
      throws VideoException, IOException {
    this.entry = entry;
    this.settings = settings;
    this.treatment = treatment(entry.order(), settings);
    this.video = new OpenVideo(settings.decoderChain(), source, watch);
    try {
      VideoInfo whole = video.info();
      FrameRange range = FrameRange.of(whole, entry.order().start(), entry.order().end());
      offset = range.from();
      seen = whole.slice(range.from(), range.to());
      RandomGenerator random = new SplittableRandom(Hashes.of(settings.seed(), entry.id()));
      plan = treatment.sampler().call(sampler -> sampler.plan(seen, random));
      check(
          plan instanceof Plan.ByContent content
              ? List.of(content.candidates())
              : ((Plan.Fixed) plan).clips());
    } catch (Throwable e) {
      video.close();
      throw e;
    }
  }

  private static Treatment treatment(Order order, Settings settings) throws VideoException {
    Treatment treatment;
    try {
      treatment = settings.treatment(Spec.parseWords(order.params()));
    } catch (IllegalArgumentException e) {
      throw new VideoException(Reason.BAD_PARAMS, "its params do not fit: " + e.getMessage(), e);
    }
    if (order.mask() != null
        && treatment
            .recipe()
            .flatMap(recipe -> recipe.instance().conditioning())
            .filter(Conditioning::takesMask)
            .isEmpty()) {
      throw new VideoException(
          Reason.BAD_PARAMS,
          "its row has a mask, which this recipe does not take; use cogvideox, or pass"
              + " --columns=mask=");
    }
    return treatment;
  }

  /** Holds the sampler to naming frames that exist, and not too many. */
  List<Clip> check(List<Clip> clips) throws VideoException {
    if (clips.isEmpty()) {
      throw treatment.sampler().blame("picked no clip");
    }
    Limits.checkFrames(clips.stream().mapToLong(Clip::length).sum());
    OptionalInt wrong =
        clips.stream()
            .flatMapToInt(clip -> Arrays.stream(clip.frames()))
            .filter(frame -> frame < 0 || frame >= seen.frameCount())
            .findFirst();
    if (wrong.isPresent()) {
      throw treatment
          .sampler()
          .blame("asked for frame " + wrong.getAsInt() + " of " + seen.frameCount());
    }
    return clips;
  }

  Entry entry() {
    return entry;
  }

  Treatment treatment() {
    return treatment;
  }

  OpenVideo video() {
    return video;
  }

  /** Returns the part of the video that the sampler sees. */
  VideoInfo seen() {
    return seen;
  }

  /** Returns the number, in the whole video, of the first frame that the sampler sees. */
  int offset() {
    return offset;
  }

  Plan plan() {
    return plan;
  }

  /** Returns the distinct frames of some clips, rising, and numbered in the whole video. */
  int[] framesOf(List<Clip> clips) {
    BitSet frames = new BitSet();
    clips.forEach(
        clip -> Arrays.stream(clip.frames()).forEach(frame -> frames.set(offset + frame)));
    return frames.stream().toArray();
  }

  /** Returns what tells this plan from another for the same video. */
  String digest() {
    List<Clip> clips =
        plan instanceof Plan.ByContent content
            ? List.of(content.candidates())
            : ((Plan.Fixed) plan).clips();
    return PlanDigest.of(video.info().frameCount(), offset, clips);
  }

  Origin origin() {
    VideoInfo whole = video.info();
    return new Origin(
        entry.id(),
        entry.order().media().describe(),
        whole.frameCount(),
        whole.declaredRate(),
        whole.size(),
        entry.label(),
        entry.labelIndex(),
        entry.caption(),
        entry.annotations());
  }

  /** Says how one clip of {@code count} becomes rows. */
  ClipLayout layout(Clip clip, int index, int count) throws VideoException, IOException {
    VideoInfo whole = video.info();
    int[] frames = Arrays.stream(clip.frames()).map(frame -> offset + frame).toArray();
    double[] times = Arrays.stream(frames).mapToDouble(whole::timestamp).toArray();
    DoubleSummaryStatistics span = Arrays.stream(times).summaryStatistics();
    double meanRate =
        span.getMax() > span.getMin() ? (times.length - 1) / (span.getMax() - span.getMin()) : 0;
    Resize resize = resize(treatment, seen, clip);
    TensorFormat tensor = treatment.tensor();
    int partFrames =
        (int)
            Math.max(
                1, ((long) settings.maxRecordMiB() << 20) / tensor.frameBytes(resize.output()));
    Place place =
        new Place(index, count, 0, resize.views().size(), 0, (frames.length - 1) / partFrames + 1);
    Header header =
        new Header(
            origin(),
            place,
            frames,
            times,
            clip.modelTimestamps().orElse(times),
            clip.sampleFps().orElse(meanRate),
            resize.output(),
            tensor.layout(),
            tensor.dtype());
    return new ClipLayout(clip, header, resize, partFrames);
  }

  static Resize resize(Treatment treatment, VideoInfo seen, Clip clip)
      throws VideoException, IOException {
    Resize resize = treatment.resizer().call(resizer -> resizer.plan(seen, clip));
    Limits.checkSize(resize.scaled().height(), resize.scaled().width());
    Limits.checkSize(resize.output().height(), resize.output().width());
    return resize;
  }

  @Override
  public void close() {
    video.close();
  }
}
