package io.framemill.plugins.container;

import io.framemill.spi.VideoException;
import java.io.IOException;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** Takes the packets of sound that a scan of the video comes by. */
@FunctionalInterface
public interface SoundListener {
  /** Takes a packet, which is valid only during this call. */
  void accept(AVStream track, AVPacket packet) throws VideoException, IOException;
}
