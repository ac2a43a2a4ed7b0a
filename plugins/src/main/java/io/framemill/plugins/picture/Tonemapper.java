package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avfilter.av_buffersink_get_frame;
import static org.bytedeco.ffmpeg.global.avfilter.av_buffersrc_add_frame;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_alloc;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_config;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_free;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_get_filter;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_parse_ptr;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_PRI_BT2020;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_PRI_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT2020_NCL;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_RGB;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;

import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Locale;
import org.bytedeco.ffmpeg.avfilter.AVFilterGraph;
import org.bytedeco.ffmpeg.avfilter.AVFilterInOut;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** Maps HDR pictures to SDR BT.709, by Hable's curve in linear light. */
public final class Tonemapper implements AutoCloseable {
  private static final String CHAIN =
      "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,"
          + "tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv444p,buffersink@out";

  private final Picture mapped = new Picture();
  private @Nullable AVFilterGraph graph;
  private String description = "";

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
      AVFilterGraph filters = graphFor(input);
      av_frame_unref(mapped.frame());
      check(av_buffersrc_add_frame(avfilter_graph_get_filter(filters, "buffer@in"), input));
      check(
          av_buffersink_get_frame(
              avfilter_graph_get_filter(filters, "buffersink@out"), mapped.frame()));
      return mapped.frame();
    }
  }

  private AVFilterGraph graphFor(AVFrame input) throws VideoException {
    String wanted =
        String.format(
            Locale.ROOT,
            "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1:colorspace=%d:range=%d,format=%s,%s",
            input.width(),
            input.height(),
            input.format(),
            input.colorspace(),
            input.color_range(),
            input.colorspace() == AVCOL_SPC_RGB ? "gbrp16le" : "yuv444p16le",
            CHAIN);
    if (graph == null || !wanted.equals(description)) {
      freeGraph();
      graph = avfilter_graph_alloc().nb_threads(1);
      description = wanted;
      check(avfilter_graph_parse_ptr(graph, wanted, (AVFilterInOut) null, null, null));
      check(avfilter_graph_config(graph, null));
    }
    return graph;
  }

  private static void check(int result) throws VideoException {
    if (result < 0) {
      throw new VideoException(
          Reason.UNSUPPORTED_CODEC,
          "its HDR cannot be tone-mapped (" + Natives.errorText(result) + "); pass --hdr=keep");
    }
  }

  private void freeGraph() {
    if (graph != null) {
      avfilter_graph_free(graph);
    }
    graph = null;
  }

  @Override
  public void close() {
    freeGraph();
    mapped.close();
  }
}
