package io.framemill.internal.sample;

import io.framemill.internal.Words;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.video.OpenVideo;
import io.framemill.spi.Clip;
import io.framemill.spi.Field;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Says what a video's clips come to, in rows, bytes and work, without decoding them. */
public final class Estimator {
  private static final long MAX_VIDEO_BYTES = 1L << 40;

  /** A plan that looks at content, and makes no guess, counts as a clip of so many candidates. */
  private static final int GUESSED_FRAMES = 64;

  /** Fewer clips leave a seam no room to move. */
  private static final int MANY_CLIPS = 16;

  /** Where keyframes are closer than this, any seam is as good as another. */
  private static final int FRAMES_A_KEYFRAME = 16;

  /**
   * A section is decoded from the keyframe before it. Where those are rarer, a video stays whole.
   */
  private static final double MOST_SECONDS_A_KEYFRAME = 30;

  /** Sections repeat a shot at each seam, so only a longer video is cut just to use more cores. */
  private static final double SECONDS_WORTH_A_SEAM = 240;

  // What other work costs, in decoded pixels.
  private static final long COST_OF_A_VIDEO = 2_000_000;
  private static final long COST_OF_A_PICTURE = 20_000;

  private Estimator() {}

  public static Survey survey(SampledVideo sampled, ClipSettings settings, ShardFormat format)
      throws VideoException, IOException {
    boolean fixed = sampled.plan() instanceof Plan.Fixed;
    List<Clip> guess = sampled.guess();
    List<Clip> clips =
        fixed ? sampled.clipsOrCandidates() : guess.isEmpty() ? firstCandidates(sampled) : guess;
    sampled.request().checkText();
    RowShapes shapes = new RowShapes(sampled, settings);
    long textBytes = format.textBytes(sampled.metadata());
    long rows = 0;
    long bytes = 0;
    long soundBytes = 0;
    for (Clip clip : clips) {
      RowHeader whole = shapes.header(clip, shapes.resize(sampled.info(), clip), 0, clips.size());
      long views = whole.position().views();
      List<Part> parts = shapes.parts(clip, whole);
      rows += views * parts.size();
      soundBytes +=
          views
              * settings.encoding().estimateSound(parts.stream().mapToLong(Part::soundBytes).sum());
      bytes +=
          views
              * whole.frames()
              * (whole.frameBytes() + (sampled.masks().isPresent() ? whole.size().area() : 0));
      if (settings.encoding().estimate(bytes) + soundBytes + rows * textBytes > MAX_VIDEO_BYTES) {
        throw new VideoException(
            Reason.TOO_LARGE,
            "its rows would be above the limit of "
                + Words.bytes(MAX_VIDEO_BYTES)
                + " for one video; take fewer or smaller frames");
      }
    }
    OpenVideo video = sampled.video();
    int[] decoded = sampled.framesOf(sampled.clipsOrCandidates());
    long pictures = video.picturesToDecode(decoded);
    long cost =
        COST_OF_A_VIDEO
            + (pictures + decoded.length + sampled.framesOf(guess).length)
                * (sampled.info().size().area() + COST_OF_A_PICTURE)
            + bytes
            + soundBytes
            + rows * textBytes;
    boolean inSections = sampled.hasSections() && seeksCheaply(sampled);
    Estimate plan =
        new Estimate(
            sampled.digest(),
            sampled.file().checksum(sampled.request(), video, sampled.sound()),
            fixed ? clips.size() : inSections ? sampled.info().frameCount() : 1,
            fixed || (guess.isEmpty() && !inSections) ? null : clips.size(),
            rows,
            settings.encoding().estimate(bytes) + soundBytes + rows * textBytes,
            fixed
                && settings.encoding().type() == Field.Type.TENSOR
                && settings.curation().rules().isEmpty()
                && settings.schema().fields().stream()
                    .allMatch(field -> field.type() == Field.Type.NUMBER),
            cost,
            sampled.file().takeBytesRead());
    Optional<int[]> exact = sampled.exactFrames();
    return new Survey(
        plan,
        inSections
            ? betweenSections(sampled.info(), cost)
            : betweenClips(sampled.info(), fixed ? clips : List.of()),
        exact.isPresent() ? pictures : 0,
        exact.isPresent() ? video.picturesToDecode(exact.get()) : 0,
        video.speedAdvice().orElse(null));
  }

  /** Some files have keyframes, and yet are decoded from their start for every read. */
  private static boolean seeksCheaply(SampledVideo sampled) throws VideoException, IOException {
    VideoInfo info = sampled.info();
    int[] last = {sampled.offset() + info.frameCount() - 1};
    return info.keyframes().length * MOST_SECONDS_A_KEYFRAME >= info.duration()
        && sampled.video().picturesToDecode(last) < info.frameCount() / 2;
  }

  private static List<Clip> firstCandidates(SampledVideo sampled) {
    int[] candidates = sampled.clipsOrCandidates().get(0).frames();
    return List.of(Clip.of(Arrays.copyOf(candidates, Math.min(GUESSED_FRAMES, candidates.length))));
  }

  private static Survey.Seams betweenSections(VideoInfo video, long cost) {
    int[] keyframes = video.keyframes();
    return new Survey.Seams(
        keyframes.length > video.frameCount() / FRAMES_A_KEYFRAME
            ? List.of()
            : Arrays.stream(keyframes).boxed().toList(),
        (long) (cost * SECONDS_WORTH_A_SEAM / video.duration()));
  }

  /** A piece decodes from the keyframe before its first clip, as the piece before it did too. */
  private static Survey.Seams betweenClips(VideoInfo video, List<Clip> clips) {
    if (clips.size() < MANY_CLIPS) {
      return Survey.Seams.ANYWHERE;
    }
    Keyframes keyframes = new Keyframes(video);
    int[] before = clips.stream().mapToInt(clip -> keyframes.countUpTo(clip.frames()[0])).toArray();
    return new Survey.Seams(
        IntStream.range(1, clips.size())
            .filter(clip -> before[clip] != before[clip - 1])
            .boxed()
            .toList(),
        0);
  }
}
