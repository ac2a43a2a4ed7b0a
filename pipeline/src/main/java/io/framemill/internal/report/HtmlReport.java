package io.framemill.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.github.mustachejava.DefaultMustacheFactory;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.VideoMetadata;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A sample of a dataset as one page that needs no other file and runs no script. The template
 * escapes every value.
 */
public final class HtmlReport {
  private static final int MAX_LABELS = 12;

  private final DatasetSample sample;
  private final Gallery gallery;
  private final List<CopyGroups.Section> copies;

  public HtmlReport(Dataset dataset, DatasetSample sample) throws IOException {
    this.sample = sample;
    gallery = new Gallery(dataset, sample);
    copies = sample.descriptor().complete() ? CopyGroups.of(dataset) : List.of();
  }

  public void write(String name, OutputStream out) throws IOException {
    Descriptor.Counts counts = sample.descriptor().counts();
    Map<String, String> settings = new LinkedHashMap<>(sample.descriptor().settings());
    settings
        .keySet()
        .retainAll(
            List.of(
                "recipe", "sampler", "resize", "tensor", "format", "encoding", "audio", "keep"));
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
            "columns",
            sample.columns().entrySet().stream()
                .map(
                    column ->
                        Map.of("lines", column.getValue(), "madeBy", column.getKey().madeBy()))
                .toList(),
            "charts",
            charts(counts == null ? Map.of() : counts.dropped()),
            "reasons",
            counts == null ? List.of() : pairs(counts.reasons()),
            "measures",
            sample.measures().stream().map(this::measure).toList(),
            "copies",
            copies,
            "videos",
            gallery.videos().stream().map(this::video).toList());
    new DefaultMustacheFactory(HtmlReport::template)
        .compile("report.mustache")
        .execute(new OutputStreamWriter(out, UTF_8), page)
        .flush();
  }

  private static Reader template(String name) {
    return new InputStreamReader(requireNonNull(HtmlReport.class.getResourceAsStream(name)), UTF_8);
  }

  private static List<Map<String, Object>> pairs(Map<String, ?> values) {
    return values.entrySet().stream()
        .map(pair -> Map.of("key", pair.getKey(), "value", pair.getValue()))
        .toList();
  }

  private List<Chart> charts(Map<String, Long> dropped) {
    return Stream.of(
            Chart.of("Shapes, in rows", sample.commonShapes()),
            Chart.histogram("Lengths, in videos", sample.seconds(), Words::duration),
            Chart.of("Labels, in clips", labels()),
            Chart.of("Dropped clips, by the first rule failed", List.copyOf(dropped.entrySet())))
        .filter(chart -> !chart.bars().isEmpty())
        .toList();
  }

  /** The commonest labels have a bar each, and the rest share one. */
  private List<Map.Entry<String, Long>> labels() {
    List<Map.Entry<String, Long>> all =
        sample
            .clips()
            .map(clip -> clip.header().video().label())
            .filter(Objects::nonNull)
            .collect(groupingBy(label -> label, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .sorted(comparingLong(label -> -label.getValue()))
            .toList();
    List<Map.Entry<String, Long>> bars =
        new ArrayList<>(all.subList(0, Math.min(MAX_LABELS, all.size())));
    if (all.size() > MAX_LABELS) {
      long rest = all.stream().skip(MAX_LABELS).mapToLong(Map.Entry::getValue).sum();
      bars.add(Map.entry(Words.count(all.size() - MAX_LABELS, "other"), rest));
    }
    return bars;
  }

  private Map<String, ?> measure(String name) {
    return Map.of(
        "chart", Chart.histogram(name + ", in clips", sample.values(name), Words::rounded),
        "ends", List.of(end(name, false), end(name, true)));
  }

  private Map<String, ?> end(String measure, boolean highest) {
    return Map.of(
        "side",
        highest ? "Highest" : "Lowest",
        "clips",
        gallery.atEnd(measure, highest).stream()
            .map(
                clip ->
                    Map.of(
                        "value", Words.rounded(requireNonNull(clip.measures().get(measure))),
                        "id", clip.header().id(),
                        "pictures", clip.pictures()))
            .toList());
  }

  private Map<String, ?> video(List<Gallery.Strip> clips) {
    RowHeader first = clips.get(0).header();
    VideoMetadata video = first.video();
    Optional<LedgerLine> line = gallery.line(video);
    List<Integer> cuts = line.map(LedgerLine::cuts).orElse(List.of());
    int written = line.map(LedgerLine::clips).orElse(clips.size());
    List<String> facts = new ArrayList<>();
    facts.add(Words.count(video.frames(), "frame") + " of " + video.size());
    facts.add(
        Words.count(written, "clip")
            + (written > clips.size() ? ", of which " + clips.size() + " are shown" : ""));
    if (!cuts.isEmpty()) {
      facts.add(Words.count(cuts.size(), "cut"));
    }
    line.ifPresent(
        it -> it.dropped().forEach((rule, count) -> facts.add(count + " failed " + rule)));
    return Map.of(
        "id", video.videoId(),
        "facts", String.join(" · ", facts),
        "texts", Stream.of(video.label(), video.caption()).filter(Objects::nonNull).toList(),
        "turns", Conversations.of(video),
        "length", video.frames(),
        "cuts", cuts,
        "style", gallery.hasFilmstrips(first) ? "filmstrips" : "pairs",
        "clips", clips.stream().map(HtmlReport::clip).toList());
  }

  private static Map<String, ?> clip(Gallery.Strip clip) {
    RowHeader header = clip.header();
    List<String> facts = new ArrayList<>(List.of(header.describeShape()));
    if (header.position().parts() > 1) {
      facts.add("the first of " + header.position().parts() + " parts");
    }
    if (clip.deleted()) {
      facts.add("marked as deleted");
    }
    clip.measures().forEach((name, value) -> facts.add(name + " " + Words.rounded(value)));
    return Map.of(
        "number",
        header.position().clip(),
        "about",
        String.join(" · ", facts),
        "pictures",
        clip.pictures(),
        "players",
        clip.players(),
        "own",
        pairs(clip.texts()),
        "x",
        clip.frames().getMin(),
        "width",
        clip.frames().getMax() - clip.frames().getMin() + 1);
  }
}
