package io.framemill.plugins.ffmpeg;

import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.jspecify.annotations.Nullable;

/** Where pictures are decoded. This is all that a read needs to know of the CPU or a GPU. */
public interface Device {
  /** Returns FFmpeg's decoder for a codec, or null. */
  @Nullable AVCodec decoderFor(int codecId);

  /** Prepares a decoder that is about to be opened. */
  void attach(AVCodecContext decoder, int threads);

  /** Returns a decoder that behaves as a new one does. It goes back to {@link #release}. */
  default Codec open(AVCodecParameters parameters, int threads, Codec.Care care)
      throws VideoException {
    return new Codec(parameters, this, threads, care);
  }

  /** Takes a decoder back, and is told whether it gave all that the index promised. */
  default void release(Codec codec, boolean asPromised) {
    codec.close();
  }

  /** Returns what a read sends its packets to, for a decoder that {@link #open} gave. */
  default PacketDecoder driving(Codec codec) {
    return codec;
  }

  /** Returns what to throw when a plain decode on this device shows a sign of damage. */
  VideoException failure(String sign);
}
