package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;

import org.bytedeco.ffmpeg.avcodec.AVPacket;

/**
 * A packet that can be found again, and told from its neighbours.
 *
 * @param number its place in its track, from 0
 * @param position where in the file it starts
 * @param timestamp its time in the track's units
 */
record Bookmark(long number, long position, int size, long timestamp) {
  static Bookmark of(long number, AVPacket packet) {
    return new Bookmark(
        number,
        packet.pos(),
        packet.size(),
        packet.pts() == AV_NOPTS_VALUE ? packet.dts() : packet.pts());
  }

  boolean marks(AVPacket packet) {
    return equals(of(number, packet));
  }
}
