package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;

import io.framemill.plugins.container.Packets;
import io.framemill.plugins.sound.SoundIndex;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * All that is learnt of a file before any wanted frame is decoded.
 *
 * @param packets its packets
 * @param order which of them carries which frame
 * @param timeline the frames' times
 * @param declaredRate the average rate that it states, or 0
 * @param display how its pictures are shown
 * @param setup what a decoder has to have in common with it to be used again
 * @param keyframes the frames that the container calls keyframes
 * @param gaps the frames before which footage is missing
 * @param salvaged the damage that was passed over, if any
 * @param lostTail the warning for a file that was cut behind its last frame
 * @param plainOnly whether every read has to be a plain decode from the start
 * @param sound its sound, if it has any and that was asked for
 */
public record VideoIndex(
    Packets packets,
    FrameOrder order,
    Timeline timeline,
    double declaredRate,
    DisplayInfo display,
    DecoderSetup setup,
    int[] keyframes,
    int[] gaps,
    Optional<String> salvaged,
    Optional<String> lostTail,
    boolean plainOnly,
    Optional<SoundIndex> sound) {

  VideoInfo describe(DecodeOptions options) throws VideoException {
    VideoInfo.Builder info =
        display
            .describe(timeline, options)
            .declaredRate(declaredRate)
            .keyframes(keyframes)
            .gaps(gaps);
    if (gaps.length > 0) {
      info.warning(
          String.format(
              Locale.ROOT,
              "footage is missing from it, first between %.2f s and %.2f s",
              timeline.seconds()[gaps[0] - 1],
              timeline.seconds()[gaps[0]]));
    }
    salvaged.ifPresent(
        damage ->
            info.warning(
                damage + "; the " + order.frameCount() + " frames that do decode were salvaged"));
    lostTail.ifPresent(info::warning);
    return info.build();
  }

  boolean isAv1() {
    return setup.kind().codecId() == AV_CODEC_ID_AV1;
  }

  /** Returns the runs of packets that a read of some rising frames decodes. */
  List<Stretch> stretches(int[] frames) {
    return plainOnly
        ? List.of(new Stretch(0, 0, Math.min(frames[frames.length - 1], packets.count() - 1)))
        : Stretch.covering(order, frames);
  }

  /** Returns about how much memory this takes. */
  long bytes() {
    return 1500
        + setup.declared().extradata().limit()
        + 48L * packets.count()
        + sound.map(SoundIndex::bytes).orElse(0L);
  }
}
