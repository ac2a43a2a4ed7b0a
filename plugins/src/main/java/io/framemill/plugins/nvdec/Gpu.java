package io.framemill.plugins.nvdec;

import io.framemill.plugins.ffmpeg.StreamKind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** The calls that need a real device. Everything above them runs, and is tested, without one. */
interface Gpu {
  /** Returns FFmpeg's decoder that can drive this device, or null. */
  @Nullable AVCodec decoderFor(int codecId);

  /** Makes a decoder that is about to be opened use this device. */
  void attach(AVCodecContext decoder);

  /**
   * Returns the layout of a picture's samples on this device; {@code AV_PIX_FMT_NONE} if it is not
   * here, since FFmpeg falls back to the CPU in silence.
   */
  int layoutOf(AVFrame picture);

  /**
   * Returns whether the driver says that it had to make up part of a picture that is on this
   * device.
   *
   * @throws IOException if it does not say
   */
  boolean isDamaged(AVFrame picture) throws IOException;

  /** Copies a picture into planes of its layout and size, and returns FFmpeg's result code. */
  int transfer(AVFrame picture, AVFrame target);

  /** Returns whether there is memory for one more decoder. */
  boolean hasRoomFor(StreamKind kind);

  /**
   * The GPUs of this machine.
   *
   * @param all those that work
   * @param missing what is lacking, if there are none
   */
  record Found(List<Gpu> all, Optional<String> missing) {}
}
