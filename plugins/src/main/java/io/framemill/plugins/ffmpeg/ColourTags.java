package io.framemill.plugins.ffmpeg;

import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** What says how samples become colours, in FFmpeg's numbers. */
public record ColourTags(int matrix, int range, int primaries, int transfer, int chromaLocation) {
  static ColourTags of(AVCodecParameters it) {
    return new ColourTags(
        it.color_space(),
        it.color_range(),
        it.color_primaries(),
        it.color_trc(),
        it.chroma_location());
  }

  static ColourTags of(AVCodecContext it) {
    return new ColourTags(
        it.colorspace(),
        it.color_range(),
        it.color_primaries(),
        it.color_trc(),
        it.chroma_sample_location());
  }

  static ColourTags of(AVFrame it) {
    return new ColourTags(
        it.colorspace(),
        it.color_range(),
        it.color_primaries(),
        it.color_trc(),
        it.chroma_location());
  }

  void applyTo(AVFrame it) {
    it.colorspace(matrix)
        .color_range(range)
        .color_primaries(primaries)
        .color_trc(transfer)
        .chroma_location(chromaLocation);
  }
}
