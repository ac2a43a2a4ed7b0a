package io.framemill.plugins.ffmpeg;

import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Turns packets into pictures. Each picture comes out with the number of its packet. */
public interface PacketDecoder {
  /** Takes a picture, which is valid only during the call. */
  @FunctionalInterface
  interface Output {
    void accept(int packet, AVFrame picture) throws VideoException;
  }

  /** Sends a packet. It may leave out the pictures that the {@code AVDISCARD_} level names. */
  void decode(AVPacket packet, int number, int discard, Output output) throws VideoException;

  /** Puts out the pictures that are held back, then forgets all references. */
  void drain(Output output) throws VideoException;

  /** Returns how many packets it has refused so far. */
  int errors();
}
