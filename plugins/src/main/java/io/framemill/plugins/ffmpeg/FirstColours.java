package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * Gives a joined MP4 its first colours again wherever it returns to its first settings. H.264's
 * decoder would keep the tags of the part between, which a read that jumps over it cannot know of
 * without fetching every keyframe.
 */
final class FirstColours {
  private final DisplayInfo first;
  private final boolean applies;

  /** It is told of no packet, and so compares each with the container's settings. */
  private final Bitstream bitstream;

  /** By the packet where they are stated, whether settings are the first ones. */
  private final NavigableMap<Integer, Boolean> areFirst = new TreeMap<>();

  FirstColours(VideoIndex index, Demuxer demuxer) {
    first = index.display();
    // Otherwise the index knows of every change, or every read starts at the start.
    applies =
        !index.plainOnly()
            && demuxer.hasSampleTable()
            && demuxer.stream().codecpar().codec_id() == AV_CODEC_ID_H264;
    bitstream = Bitstream.of(demuxer.stream().codecpar());
  }

  /** Takes a packet on its way to the decoder. */
  void note(int number, AVPacket packet) {
    if (!applies
        || (packet.flags() & AV_PKT_FLAG_KEY) == 0
        || !(bitstream instanceof NalUnits units)) {
      return;
    }
    ByteBuffer bytes = Bitstream.bytes(packet);
    boolean retags = units.retags(bytes);
    if (retags || units.repeatsSequence(bytes)) {
      areFirst.put(number, !retags);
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
