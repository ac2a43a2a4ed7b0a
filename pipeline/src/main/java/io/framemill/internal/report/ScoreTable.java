package io.framemill.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Tables;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's numbers for each row of a dataset, by video. */
public final class ScoreTable {
  private static final List<String> LOGITS = List.of("logits", "scores");
  private static final Pattern NUMBERED = Pattern.compile("(\\D*)\\d+");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private record Line(long number, double[] values) {}

  /** What results need of a video; its text could be too much to keep. */
  record Facts(int frames, @Nullable String label, @Nullable Long labelIndex) {}

  private record Scored(RowPosition position, int[] frames, double[] values) {}

  private final String file;
  private final SortedMap<String, List<Scored>> byVideo = new TreeMap<>();
  private final Map<String, Facts> facts = new HashMap<>();
  private final Map<String, String> unscoredRows = new TreeMap<>();

  private ScoreTable(String file) {
    this.file = file;
  }

  public static ScoreTable read(
      Dataset dataset, String modelOutput, @Nullable String charset, Consumer<String> notes)
      throws IOException {
    Storage storage = dataset.storage();
    FileInfo item =
        storage
            .stat(Locations.absolute(modelOutput))
            .orElseThrow(
                () -> new UsageException("there is no file " + Locations.scrub(modelOutput)));
    ScoreTable table = new ScoreTable(Locations.scrub(item.location()));
    Map<String, Line> lines = new LinkedHashMap<>();
    Tables.read(
        storage,
        item,
        charset,
        cells -> cells.contains("id"),
        notes,
        (line, row) -> table.parse(line, row, lines));
    if (lines.isEmpty()) {
      throw new UsageException(table.file + " has no scores");
    }
    // A reader that joins a view's parts has one line for them all, under the first one's id.
    boolean joined = lines.keySet().stream().allMatch(id -> id.endsWith("p0"));
    dataset.readHeaders(
        header -> {
          if (joined && header.position().part() > 0) {
            table.extend(header);
          } else {
            table.join(header, lines.remove(header.id()));
          }
        });
    lines.forEach(
        (id, line) -> {
          throw TextFile.error(
              table.file,
              line.number,
              "the dataset has no row " + Words.quoted(id) + "; use the values of its id column");
        });
    table.unscoredRows.forEach(
        (video, row) -> {
          if (table.byVideo.containsKey(video)) {
            throw new UsageException(
                table.file
                    + " has no line for the row "
                    + Words.quoted(row)
                    + ", but has for others of its video; score them all");
          }
        });
    table
        .byVideo
        .values()
        .forEach(scored -> scored.sort(comparing(Scored::position, RowPosition.ORDER)));
    return table;
  }

  private void parse(long line, ObjectNode row, Map<String, Line> lines) {
    Map<String, JsonNode> cells = new LinkedHashMap<>();
    row.properties()
        .forEach(cell -> cells.put(ColumnRole.normalise(cell.getKey()), cell.getValue()));
    List<JsonNode> values =
        Stream.concat(LOGITS.stream(), Stream.of("score"))
            .map(cells::get)
            .filter(Objects::nonNull)
            .findFirst()
            .map(List::of)
            .orElseGet(
                () ->
                    cells.keySet().stream()
                        .filter(NUMBERED.asMatchPredicate())
                        .map(cells::get)
                        .toList());
    JsonNode id = cells.get("id");
    if (id == null || values.isEmpty()) {
      throw TextFile.error(
          file,
          line,
          "a line needs id, and one of logits, score, or numbered columns such as logit_0");
    }
    double[] numbers =
        values.stream()
            .flatMap(
                value ->
                    Pattern.compile("[\\s,;\\[\\]]+")
                        .splitAsStream(value.isValueNode() ? value.asText() : value.toString()))
            .filter(word -> !word.isEmpty())
            .mapToDouble(
                word -> NUMBER.matcher(word).matches() ? Double.parseDouble(word) : Double.NaN)
            .toArray();
    // "0,5" in a column of single numbers is a decimal comma, not two numbers.
    boolean oneEach =
        LOGITS.stream().anyMatch(cells::containsKey) || numbers.length == values.size();
    if (numbers.length == 0 || !oneEach || !Arrays.stream(numbers).allMatch(Double::isFinite)) {
      throw TextFile.error(
          file,
          line,
          Words.quoted(values.toString()) + " must be finite numbers, with a decimal point");
    }
    Line earlier = lines.put(id.asText(), new Line(line, numbers));
    if (earlier != null) {
      throw TextFile.error(
          file,
          line,
          "the id "
              + Words.quoted(id.asText())
              + " was already in line "
              + earlier.number
              + "; keep one");
    }
  }

  private void join(RowHeader header, @Nullable Line line) {
    VideoMetadata about = header.video();
    String video = about.videoId();
    facts.putIfAbsent(video, new Facts((int) about.frames(), about.label(), about.labelIndex()));
    if (line == null) {
      unscoredRows.putIfAbsent(video, header.id());
    } else {
      byVideo
          .computeIfAbsent(video, id -> new ArrayList<>())
          .add(new Scored(header.position(), header.frameIndices(), line.values));
    }
  }

  /** Adds a part's frames to the row before it, if that has a line; parts are stored in order. */
  private void extend(RowHeader part) {
    String video = part.video().videoId();
    if (!unscoredRows.containsKey(video)) {
      List<Scored> rows = rowsOf(video);
      Scored start = rows.remove(rows.size() - 1);
      int[] frames =
          IntStream.concat(Arrays.stream(start.frames), Arrays.stream(part.frameIndices()))
              .toArray();
      rows.add(new Scored(start.position, frames, start.values));
    }
  }

  public Set<String> videos() {
    return byVideo.keySet();
  }

  /** Returns how many of the dataset's videos have no line. */
  public int unscoredVideos() {
    return unscoredRows.size();
  }

  /** Returns whether each line has one score, and not logits. */
  public boolean hasSingleScores() {
    return byVideo.values().stream().flatMap(List::stream).allMatch(row -> row.values.length == 1);
  }

  /** Returns the logits of each of a video's rows. */
  public List<double[]> logits(String video) {
    List<double[]> logits = rowsOf(video).stream().map(Scored::values).toList();
    List<Integer> lengths = logits.stream().map(row -> row.length).distinct().toList();
    if (lengths.size() > 1) {
      throw new UsageException(
          "%s, video %s: one row has %s logits, and another %s"
              .formatted(file, Words.quoted(video), lengths.get(0), lengths.get(1)));
    }
    return logits;
  }

  /** Returns the one score of each of a video's rows. */
  public double[] scores(String video) {
    if (rowsOf(video).stream().anyMatch(row -> row.values.length != 1)) {
      throw new UsageException(
          file
              + ", video "
              + Words.quoted(video)
              + ": frame scores need one score for each row, not logits");
    }
    return rowsOf(video).stream().mapToDouble(row -> row.values[0]).toArray();
  }

  public List<int[]> frames(String video) {
    return rowsOf(video).stream().map(Scored::frames).toList();
  }

  public int frameCount(String video) {
    return facts(video).frames;
  }

  Facts facts(String video) {
    return requireNonNull(facts.get(video));
  }

  /** Returns whether any of the dataset's videos has a label. */
  public boolean hasLabels() {
    return facts.values().stream().anyMatch(video -> video.label() != null);
  }

  private List<Scored> rowsOf(String video) {
    return requireNonNull(byVideo.get(video));
  }
}
