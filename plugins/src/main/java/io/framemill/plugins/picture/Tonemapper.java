package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_PRI_BT2020;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_PRI_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT2020_NCL;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_RGB;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_UNSPECIFIED;

import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Maps HDR pictures to SDR BT.709, by Hable's curve in linear light. */
public final class Tonemapper implements AutoCloseable {
  private static final String CHAIN =
      "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,"
          + "tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv444p";

  private final Picture mapped = new Picture();
  private final FilterGraph graph =
      new FilterGraph("its HDR cannot be tone-mapped (%s); pass --hdr=keep");

  /** Returns the mapped picture, which is valid until the next call. */
  public AVFrame map(AVFrame hdr) throws VideoException {
    try (Picture tagged = Picture.sharing(hdr)) {
      AVFrame input = tagged.frame();
      // zscale refuses to guess, and HDR video without these tags is BT.2020 in practice.
      if (input.colorspace() == AVCOL_SPC_UNSPECIFIED) {
        input.colorspace(AVCOL_SPC_BT2020_NCL);
      }
      if (input.color_primaries() == AVCOL_PRI_UNSPECIFIED) {
        input.color_primaries(AVCOL_PRI_BT2020);
      }
      if (input.color_range() == AVCOL_RANGE_UNSPECIFIED) {
        input.color_range(AVCOL_RANGE_MPEG);
      }
      graph.prepare(
          input,
          (input.colorspace() == AVCOL_SPC_RGB ? "format=gbrp16le," : "format=yuv444p16le,")
              + CHAIN);
      graph.put(tagged);
      return graph.take(mapped);
    }
  }

  @Override
  public void close() {
    graph.close();
    mapped.close();
  }
}
