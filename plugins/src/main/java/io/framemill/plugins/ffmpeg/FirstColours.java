package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.Demuxer;
import io.framemill.plugins.container.NalUnits;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/**
 * Gives a joined MP4 its first colours again wherever it returns to its first settings. H.264's
 * decoder would keep the tags of the part between, which a read that jumps over it cannot know of
 * without fetching every keyframe.
 */
final class FirstColours {
  private final DisplayInfo first;

  /**
   * It is told of no packet, and so compares each with the container's settings. Null where there
   * is nothing to restore.
   */
  private final @Nullable NalUnits units;

  /** By the packet where they are stated, whether settings are the first ones. */
  private final NavigableMap<Integer, Boolean> areFirst = new TreeMap<>();

  FirstColours(VideoIndex index, Demuxer demuxer) {
    first = index.display();
    AVCodecParameters codec = demuxer.stream().codecpar();
    // Otherwise the index knows of every change, or every read starts at the start.
    boolean applies =
        !index.plainOnly() && demuxer.hasSampleTable() && codec.codec_id() == AV_CODEC_ID_H264;
    units = applies ? new NalUnits(codec) : null;
  }

  /** Takes a packet on its way to the decoder. */
  void note(int number, AVPacket packet) {
    if (units != null && (packet.flags() & AV_PKT_FLAG_KEY) != 0) {
      units
          .sequenceIn(Bitstream.bytes(packet))
          .ifPresent(stated -> areFirst.put(number, units.isNoted(stated)));
    }
  }

  void restore(int packet, AVFrame picture) {
    Map.Entry<Integer, Boolean> part = areFirst.floorEntry(packet);
    if (part != null && part.getValue()) {
      first.colours().applyTo(picture);
      // Full range shows in the format too, which is otherwise the same.
      if (picture.hw_frames_ctx() == null) {
        picture.format(first.pixelFormat());
      }
    }
  }
}
