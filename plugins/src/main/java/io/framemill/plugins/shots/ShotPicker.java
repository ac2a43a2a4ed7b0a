package io.framemill.plugins.shots;

import static java.util.Objects.requireNonNullElse;

import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.plugins.sample.Previews;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Picker;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds cuts as the frames go by. It keeps one preview, and a number for each frame. */
final class ShotPicker implements Picker {
  /** For an estimate, shots are taken to last this long, or as long as their clips need. */
  private static final double GUESSED_SHOT_SECONDS = 10;

  /**
   * A section takes the shots that start so many frames after each of its own, since judging a
   * frame takes the scores before it, and the first that it sees has none.
   */
  private static final int LEAD = Detector.FAR + 1;

  private final VideoInfo video;
  private final ShotClips.Shape shape;
  private final ShotClips clips;
  private final double[] scores;
  private final IntPredicate isCut;
  private final Detector detector;
  private final Optional<Double> threshold;

  /** The frames at which its shots may start; null if it takes all, and must find a clip. */
  private final @Nullable Span starts;

  private byte @Nullable [] previous;
  private int judged;

  ShotPicker(
      VideoInfo video, ShotClips.Shape shape, Detector detector, Optional<Double> threshold) {
    this(video, shape, detector, threshold, null);
  }

  private ShotPicker(
      VideoInfo video,
      ShotClips.Shape shape,
      Detector detector,
      Optional<Double> threshold,
      @Nullable Span starts) {
    this.video = video;
    this.threshold = threshold;
    this.starts = starts;
    judged = starts().from();
    this.shape = shape;
    clips = new ShotClips(video, shape, starts());
    scores = new double[video.frameCount()];
    this.detector = detector;
    isCut = frame -> detector.isCut(scores, frame, threshold);
  }

  private Span starts() {
    return requireNonNullElse(starts, new Span(0, video.frameCount()));
  }

  @Override
  public Optional<Picker> section(Span frames) {
    IntUnaryOperator shifted = frame -> frame == 0 ? 0 : Math.min(scores.length, frame + LEAD);
    Span own = new Span(shifted.applyAsInt(frames.from()), shifted.applyAsInt(frames.to()));
    return clips.startAtDistinctFrames()
        ? Optional.of(new ShotPicker(video, shape, detector, threshold, own))
        : Optional.empty();
  }

  @Override
  public boolean needsMore() {
    return !clips.isDone();
  }

  @Override
  public List<Clip> guess() throws VideoException {
    double clipSeconds = (shape.longest() + 1) / shape.fps().orElse(video.measuredRate());
    double shotSeconds = Math.max(GUESSED_SHOT_SECONDS, clipSeconds * shape.perShot());
    IntToLongFunction shot = frame -> (long) (video.timestamp(frame) / shotSeconds);
    return ShotClips.between(
        frame -> frame > 0 && shot.applyAsLong(frame) > shot.applyAsLong(frame - 1), video, shape);
  }

  @Override
  public void inspect(int index, Frame frame) throws VideoException {
    byte[] preview = Previews.hsv(frame, OpenCvKernel.BILINEAR, Previews.shrunk(video.size()));
    if (previous != null) {
      scores[index] = (double) Previews.difference(previous, preview) / preview.length;
    }
    previous = preview;
    boolean isLast = index == scores.length - 1;
    while (judged <= index && (isLast || judged + detector.reach(scores, judged) <= index)) {
      judged++;
    }
    clips.advanceTo(judged, isCut);
  }

  @Override
  public Optional<Progress> progress() {
    return Optional.of(new Progress(clips.whole(), clips::mayTake));
  }

  @Override
  public List<Clip> pick() throws VideoException {
    if (starts == null && clips.whole().isEmpty()) {
      throw shape.tooShort("each of its " + (cuts().size() + 1) + " shots is");
    }
    return clips.whole();
  }

  @Override
  public List<Integer> cuts() {
    return IntStream.range(starts().from(), starts().to()).filter(isCut).boxed().toList();
  }
}
