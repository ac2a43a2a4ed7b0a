package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.NalUnits;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** Tells where H.264 or HEVC that was joined from parts goes on with other settings. */
final class Joins {
  private final Bitstream bitstream;
  private ByteBuffer settings = ByteBuffer.allocate(0);

  Joins(AVCodecParameters codec) {
    bitstream = Bitstream.of(codec);
  }

  /** Takes the next packet, and returns whether it may start a new part. */
  boolean isAt(AVPacket packet) {
    if ((packet.flags() & AV_PKT_FLAG_KEY) == 0
        || packet.size() == 0
        || !(bitstream instanceof NalUnits units)) {
      return false;
    }
    Optional<ByteBuffer> changed =
        units
            .sequenceOfFreshStart(Bitstream.bytes(packet))
            .filter(found -> !found.equals(settings));
    changed.ifPresent(found -> settings = ByteBuffer.allocate(found.limit()).put(found).flip());
    return changed.isPresent();
  }

  void forget() {
    settings = ByteBuffer.allocate(0);
  }
}
