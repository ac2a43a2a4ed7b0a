package io.framemill.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.format.ImageEncoding;
import io.framemill.internal.format.Images;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.format.VideoMetadata;
import io.framemill.spi.RgbImage;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.util.Arrays;
import java.util.Base64;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sample of a dataset as one page that needs no other file and runs no script. The template
 * escapes every value.
 */
public final class HtmlReport {
  private static final int LENGTH_BINS = 8;
  private static final int MAX_TIMELINE_CLIPS = 400;
  private static final int JPEG_QUALITY = 85;

  private HtmlReport() {}

  public static void write(String name, DatasetSample sample, OutputStream out) throws IOException {
    Descriptor.Counts counts = sample.descriptor().counts();
    Map<String, String> settings = new LinkedHashMap<>(sample.descriptor().settings());
    settings
        .keySet()
        .retainAll(List.of("recipe", "sampler", "resize", "tensor", "format", "encoding"));
    Map<String, Object> page =
        Map.of(
            "name",
            name,
            "lead",
            counts == null
                ? "Not complete"
                : String.join(
                    " · ",
                    Words.count(counts.videos(), "video"),
                    Words.count(counts.rows(), "row"),
                    Words.count(counts.shards(), "shard"),
                    Words.bytes(counts.bytes())),
            "settings",
            pairs(settings),
            "charts",
            List.of(
                chart("Shapes, in rows", sample.commonShapes()),
                chart("Lengths, in videos", lengths(sample.seconds()))),
            "reasons",
            counts == null ? List.of() : pairs(counts.reasons()),
            "examples",
            sample.examples().stream().map(HtmlReport::example).toList());
    try (Reader template =
        new InputStreamReader(
            requireNonNull(HtmlReport.class.getResourceAsStream("report.mustache")), UTF_8)) {
      new DefaultMustacheFactory()
          .compile(template, "report")
          .execute(new OutputStreamWriter(out, UTF_8), page)
          .flush();
    }
  }

  private static List<Map<String, Object>> pairs(Map<String, ?> values) {
    return values.entrySet().stream()
        .map(pair -> Map.of("key", pair.getKey(), "value", pair.getValue()))
        .toList();
  }

  private static List<Map.Entry<String, Long>> lengths(double[] seconds) {
    if (seconds.length == 0) {
      return List.of();
    }
    double shortest = seconds[0];
    double width = (seconds[seconds.length - 1] - shortest) / LENGTH_BINS;
    if (width < 0.1) {
      return List.of(
          Map.entry("about " + Words.duration(seconds[seconds.length / 2]), (long) seconds.length));
    }
    long[] counts = new long[LENGTH_BINS];
    Arrays.stream(seconds)
        .forEach(
            length -> counts[Math.min(LENGTH_BINS - 1, (int) ((length - shortest) / width))]++);
    return IntStream.range(0, LENGTH_BINS)
        .mapToObj(bin -> Map.entry("from " + Words.duration(shortest + bin * width), counts[bin]))
        .toList();
  }

  private static Map<String, ?> chart(String title, List<Map.Entry<String, Long>> bars) {
    long most = bars.stream().mapToLong(Map.Entry::getValue).max().orElse(1);
    return Map.of(
        "title",
        title,
        "bars",
        bars.stream()
            .map(
                bar ->
                    Map.of(
                        "label",
                        bar.getKey(),
                        "count",
                        bar.getValue(),
                        "percent",
                        100 * bar.getValue() / most))
            .toList());
  }

  private static Map<String, ?> example(DatasetSample.Example example) {
    RowHeader header = example.header();
    VideoMetadata video = header.video();
    return Map.of(
        "id", header.id(),
        "shape",
            header.describeShape()
                + ", from "
                + Words.count(video.frames(), "frame")
                + " of "
                + video.size(),
        "texts", Stream.of(video.label(), video.caption()).filter(Objects::nonNull).toList(),
        "figures",
            example.frames().entrySet().stream()
                .map(frame -> figure(header, frame.getKey(), frame.getValue()))
                .toList(),
        "length", video.frames(),
        "others",
            example.siblings().stream().limit(MAX_TIMELINE_CLIPS).map(HtmlReport::span).toList(),
        "shown", span(header.frameIndices()));
  }

  private static Map<String, ?> figure(RowHeader header, int slot, RgbImage frame) {
    return Map.of(
        "jpeg",
            Base64.getEncoder()
                .encodeToString(Images.encode(frame, new ImageEncoding.Jpeg(), JPEG_QUALITY)),
        "frame", header.frameIndices()[slot],
        "seconds", String.format(Locale.ROOT, "%.2f", header.timestamps()[slot]));
  }

  private static Map<String, ?> span(int[] frames) {
    IntSummaryStatistics span = Arrays.stream(frames).summaryStatistics();
    return Map.of("x", span.getMin(), "width", span.getMax() - span.getMin() + 1);
  }
}
