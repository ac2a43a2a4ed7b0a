package io.framemill.plugins.shots;

import static java.util.Comparator.naturalOrder;

import io.framemill.plugins.sample.Times;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Span;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Gathers a video's clips frame by frame, as it is told which frames start a shot. */
final class ShotClips {
  /**
   * What clips are wanted.
   *
   * @param lengths the numbers of frames that a clip may have, rising
   * @param fps empty for neighbouring frames
   * @param nearest whether a tick takes the frame that starts nearest to it, and not the one on
   *     screen
   * @param perShot the most to take of one shot
   * @param endsAtHolds whether a frame that stays far longer than the others parts two shots
   */
  record Shape(
      List<Integer> lengths,
      Optional<Double> fps,
      boolean nearest,
      int perShot,
      boolean endsAtHolds) {
    int shortest() {
      return lengths.get(0);
    }

    int longest() {
      return lengths.get(lengths.size() - 1);
    }

    /** Returns the verdict for a video without a clip, given the start of a sentence about it. */
    VideoException tooShort(String finding) {
      String need =
          fps.map(
                  rate ->
                      String.format(
                          Locale.ROOT, ", which take %.2f s at this fps", shortest() / rate))
              .orElse("");
      return new VideoException(
          Reason.TOO_SHORT,
          finding + " too short for " + shortest() + " frames" + need + "; ask for fewer");
    }
  }

  // A frame that stays this long, and this many times the usual, ends a shot.
  private static final double LEAST_HOLD_SECONDS = 1;
  private static final int LEAST_HOLD_FRAMES = 10;

  private final VideoInfo video;
  private final Shape shape;
  private final double slack;
  private final List<Clip> whole = new ArrayList<>();

  /** The frames, never falling, of the clip that a cut may yet take away. */
  private final List<Integer> unfinished = new ArrayList<>();

  private final int startsEnd;
  private int next;
  private long framesInWhole;
  private boolean takesShot;
  private double shotStart;
  private long takenOfShot;

  /** Takes only the shots that start among some frames, and goes on from the first of those. */
  ShotClips(VideoInfo video, Shape shape, Span starts) {
    startsEnd = starts.to();
    next = starts.from();
    this.video = video;
    this.shape = shape;
    slack = Times.slack(video);
  }

  /** Returns all clips of a video whose cuts are known. */
  static List<Clip> between(IntPredicate isCut, VideoInfo video, Shape shape)
      throws VideoException {
    ShotClips clips = new ShotClips(video, shape, new Span(0, video.frameCount()));
    clips.advanceTo(video.frameCount(), isCut);
    return clips.whole();
  }

  /** Goes on through the frames before {@code end}. */
  void advanceTo(int end, IntPredicate isCut) throws VideoException {
    for (; next < end; next++) {
      if (next == 0 || isCut.test(next) || video.followsGap(next) || isHeld(next - 1)) {
        finishClip();
        takesShot = next < startsEnd;
        shotStart = video.timestamp(next);
        takenOfShot = 0;
      }
      if (shape.fps.isEmpty() && wantsMore()) {
        take(next);
      }
      double leavesScreen = isHeld(next) ? video.timestamp(next) : video.end(next);
      leavesScreen -= Math.min((leavesScreen - video.timestamp(next)) / 2, lead());
      while (shape.fps.isPresent() && wantsMore() && tick(takenOfShot) + slack < leavesScreen) {
        take(next);
      }
    }
    if (next == video.frameCount()) {
      finishClip();
    }
  }

  /** A stream that lacks a segment looks so, once it has been copied into another container. */
  private boolean isHeld(int frame) {
    double seconds = video.end(frame) - video.timestamp(frame);
    return shape.endsAtHolds
        && seconds >= Math.max(LEAST_HOLD_SECONDS, LEAST_HOLD_FRAMES / video.measuredRate());
  }

  /** Returns how long before its start a frame may be taken. */
  private double lead() {
    return shape.fps.filter(any -> shape.nearest).map(fps -> 0.5 / fps).orElse(0.0);
  }

  private boolean wantsMore() {
    return takesShot && takenOfShot / shape.longest() < shape.perShot;
  }

  /** Returns whether no later frame can add a clip. */
  boolean isDone() {
    return next >= startsEnd && !wantsMore();
  }

  /**
   * Returns whether every frame is shorter than a clip, so that no two clips start on the same one.
   */
  boolean startAtDistinctFrames() {
    return shape
        .fps
        .map(
            fps ->
                IntStream.range(0, video.frameCount())
                    .allMatch(
                        frame ->
                            isHeld(frame)
                                || video.end(frame) - video.timestamp(frame) + 2 * slack + lead()
                                    < shape.shortest() / fps))
        .orElse(true);
  }

  private double tick(long number) {
    return shotStart + number / shape.fps.orElseThrow();
  }

  private void take(int frame) throws VideoException {
    unfinished.add(frame);
    takenOfShot++;
    Limits.checkFrames(framesInWhole + unfinished.size());
    if (unfinished.size() == shape.longest()) {
      finishClip();
    }
  }

  /** Makes the longest clip that the unfinished frames allow, if any, and drops the rest. */
  private void finishClip() {
    shape.lengths.stream()
        .filter(length -> length <= unfinished.size())
        .max(naturalOrder())
        .ifPresent(this::addClip);
    unfinished.clear();
  }

  private void addClip(int length) {
    Clip clip = Clip.of(unfinished.stream().limit(length).mapToInt(Integer::intValue).toArray());
    long first = takenOfShot - unfinished.size();
    LongStream ticks = LongStream.range(first, first + length);
    whole.add(
        shape
            .fps
            .map(
                fps ->
                    clip.withModelTiming(ticks.mapToDouble(this::tick).toArray(), fps)
                        .withSpan(new TimeSpan(tick(first), length / fps)))
            .orElseGet(() -> Times.atOwnRate(clip, video)));
    framesInWhole += length;
  }

  /** Returns the clips so far, as a view. */
  List<Clip> whole() {
    return Collections.unmodifiableList(whole);
  }

  /** Returns whether a frame may be in a clip that is not whole yet. */
  boolean mayTake(int frame) {
    return frame >= next || Collections.binarySearch(unfinished, frame) >= 0;
  }
}
