package io.framemill.plugins.picture;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.ffmpeg.global.avfilter.av_buffersink_get_frame;
import static org.bytedeco.ffmpeg.global.avfilter.av_buffersrc_add_frame;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_alloc;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_config;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_free;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_get_filter;
import static org.bytedeco.ffmpeg.global.avfilter.avfilter_graph_parse_ptr;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;

import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Locale;
import org.bytedeco.ffmpeg.avfilter.AVFilterGraph;
import org.bytedeco.ffmpeg.avfilter.AVFilterInOut;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** A chain of FFmpeg's filters. It is built anew whenever its pictures change their format. */
final class FilterGraph implements AutoCloseable {
  private final String refusal;
  private @Nullable AVFilterGraph graph;
  private String description = "";

  /** Takes the message for pictures that it cannot filter, with {@code %s} for FFmpeg's words. */
  FilterGraph(String refusal) {
    this.refusal = refusal;
  }

  /** Readies some filters for pictures like this one, and returns whether they start afresh. */
  boolean prepare(AVFrame input, String filters) throws VideoException {
    String wanted =
        String.format(
            Locale.ROOT,
            "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1:colorspace=%d:range=%d,%s,buffersink@out",
            input.width(),
            input.height(),
            input.format(),
            input.colorspace(),
            input.color_range(),
            filters);
    if (wanted.equals(description)) {
      return false;
    }
    close();
    graph = avfilter_graph_alloc().nb_threads(1);
    check(avfilter_graph_parse_ptr(graph, wanted, (AVFilterInOut) null, null, null));
    check(avfilter_graph_config(graph, null));
    description = wanted;
    return true;
  }

  /** Gives the filters a picture, and leaves it empty. */
  void put(Picture input) throws VideoException {
    check(
        av_buffersrc_add_frame(
            avfilter_graph_get_filter(requireNonNull(graph), "buffer@in"), input.frame()));
  }

  /** Fills a picture with the next one that they give. */
  AVFrame take(Picture output) throws VideoException {
    av_frame_unref(output.frame());
    check(
        av_buffersink_get_frame(
            avfilter_graph_get_filter(requireNonNull(graph), "buffersink@out"), output.frame()));
    return output.frame();
  }

  private void check(int result) throws VideoException {
    if (result < 0) {
      throw new VideoException(
          Reason.UNSUPPORTED_CODEC, refusal.formatted(Natives.errorText(result)));
    }
  }

  /** Frees the filters, and all that they remember. */
  @Override
  public void close() {
    if (graph != null) {
      avfilter_graph_free(graph);
    }
    graph = null;
    description = "";
  }
}
