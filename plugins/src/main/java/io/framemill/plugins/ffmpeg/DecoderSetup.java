package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.container.Bitstream;
import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;

/**
 * What a decoder remembers through a flush. Videos may share a decoder only if this is equal: one
 * that serves any other gives wrong pixels, and no error.
 *
 * @param declared what the container tells a new decoder
 * @param colours the first picture's tags, which H.264 leaves in force for a stream without any
 */
public record DecoderSetup(StreamKind kind, Declared declared, ColourTags colours) {
  public record Declared(
      int height, int width, int delay, ColourTags colours, ByteBuffer extradata) {}

  static DecoderSetup of(AVCodecParameters codec, DisplayInfo display) {
    return new DecoderSetup(
        new StreamKind(codec.codec_id(), display.pixelFormat(), display.stored()),
        new Declared(
            codec.height(),
            codec.width(),
            codec.video_delay(),
            ColourTags.of(codec),
            ByteBuffer.wrap(Bitstream.extradata(codec))),
        display.colours());
  }
}
