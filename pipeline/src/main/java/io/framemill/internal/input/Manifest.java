package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Secrets;
import io.framemill.internal.Sink;
import io.framemill.internal.parquet.ParquetWithFiles;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ChatColumns;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.RowFilter;
import io.framemill.internal.table.RowsWithoutVideo;
import io.framemill.internal.table.SeveralVideos;
import io.framemill.internal.table.Tables;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reading of a manifest: its rows, as {@code --jq} leaves them, become requests. */
final class Manifest implements Tables.Headers {
  private static final Set<String> BESIDE_VIDEOS =
      Set.of("id caption label messages conversations query question instruction text".split(" "));

  private final InputSpec input;
  private final String name;
  private final Consumer<String> notes;
  private final Sink<VideoRequest> requests;
  private final Sink<ListedRow> rows;
  private final RowMapper mapper;
  private final @Nullable RowFilter filter;
  private final @Nullable Sidecars sidecars;
  private final RowsWithoutVideo withoutVideo;
  private long rowsSoFar;

  Manifest(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests,
      Sink<ListedRow> rows) {
    this.input = input;
    this.rows = rows;
    this.name = Locations.scrub(input.input());
    this.notes = notes;
    this.requests = requests;
    mapper = new RowMapper(input, labels, notes);
    filter = input.jq() == null ? null : new RowFilter(input.jq());
    sidecars = input.sidecars() ? new Sidecars(input) : null;
    withoutVideo = new RowsWithoutVideo(this::note);
  }

  /** Reads the manifest that is all of the input. */
  void read(FileInfo file) throws IOException {
    readRows(file, file.name(), "");
    if (filter != null) {
      note(filter.summary(name));
    }
    finish(mapper.madeRequests());
  }

  /** Reads one of several, which may well have no video, or nothing that a filter leaves. */
  void read(InputPart part) throws IOException {
    readRows(part.file(), part.name(), part.name() + "/");
    finish(true);
  }

  /**
   * Takes what the ids of the videos in it start with: those by their place, and those by their
   * path.
   */
  private void readRows(FileInfo file, String idOfFile, String beforePath) throws IOException {
    if (!Tables.isParquet(file)) {
      Tables.readText(
          new TextFile(input.storage(), file, input.charset(), notes), this, this::takeValue);
      return;
    }
    AtomicLong number = new AtomicLong();
    Set<Long> paths = new HashSet<>();
    // Paths in such files are only names, and may all be the same.
    ParquetWithFiles.References references =
        (video, place, path) -> {
          boolean isNew = !path.isEmpty() && paths.add(Hashes.of(path));
          return new EmbeddedVideo(isNew ? beforePath + path : idOfFile + "/" + place, video)
              .toCell();
        };
    try (ParquetWithFiles table = new ParquetWithFiles(input.storage(), file, references)) {
      table.read(
          mapper.videoColumns(table.columns()), row -> takeValue(number.incrementAndGet(), row));
    }
  }

  private void finish(boolean mayHaveVideos) {
    withoutVideo.finish(mayHaveVideos, mapper.sawVideosColumn());
    mapper.refuseUnseenColumns();
  }

  @Override
  public boolean mayHave(Set<String> cells) {
    return mapper.isHeader(cells)
        || (filter != null && !Collections.disjoint(cells, filter.columns()));
  }

  /** A title is far more often called "Videos" than a column is, so it takes a second one. */
  @Override
  public Tables.Headers lastResort() {
    return cells ->
        cells.contains(ColumnRole.VIDEOS) && !Collections.disjoint(cells, BESIDE_VIDEOS);
  }

  @Override
  public boolean exists(String cell) {
    try {
      return !cell.isEmpty()
          && input.storage().stat(Locations.resolve(mapper.root(), cell)).isPresent();
    } catch (IOException e) {
      // A title can be too long for a name, and some servers forbid what they lack.
      return false;
    }
  }

  private void takeValue(long line, JsonNode value) throws IOException {
    for (ObjectNode row : rowsOf(line, value)) {
      if (!row.isEmpty()) {
        takeRow(line, row);
      }
    }
  }

  private List<ObjectNode> rowsOf(long line, JsonNode value) {
    RowFilter jq = filter;
    if (jq == null) {
      return List.of(TextFile.atLine(name, line, () -> Tables.row(value)));
    }
    // One line of JSON can hold all rows, so the line does not say enough.
    return TextFile.atLine(
        name, line, () -> "--jq failed on row " + jq.values() + ": ", () -> jq.apply(value));
  }

  private void takeRow(long line, ObjectNode row) throws IOException {
    List<RowMapper.Entry> videos;
    try {
      videos = mapper.videos(row);
    } catch (IllegalArgumentException e) {
      throw noVideo(line, row, String.valueOf(e.getMessage()));
    }
    if (videos.isEmpty()) {
      withoutVideo.add(line, row, () -> noVideo(line, row, mapper.whyNoVideo(row)));
    }
    TextRow listed = TextRow.ofManifest(row);
    // A video that stands twice would otherwise keep its row twice.
    Map<RowMapper.Entry, ListedRow.Member> members = new HashMap<>();
    for (RowMapper.Entry video : new LinkedHashSet<>(videos)) {
      TextRow whole =
          sidecars == null ? listed : listed.filledFrom(sidecars.rowOf(video.location()));
      VideoRequest request =
          TextFile.atLine(name, line, () -> origin(row), () -> mapper.request(line, whole, video));
      requests.accept(request);
      members.put(video, ListedRow.Member.of(request.withIdPrefix(input.idPrefix())));
    }
    rows.accept(
        new ListedRow(
            ++rowsSoFar,
            mapper.root(),
            videos.stream().map(members::get).toList(),
            videos.isEmpty() ? RowSecrets.of(Stream.empty()).removeFrom(row) : null,
            videos.size() == 1 && isPlain(row, videos.get(0))));
  }

  private static boolean isPlain(ObjectNode row, RowMapper.Entry video) {
    return !ChatColumns.isConversation(row)
        && !SeveralVideos.seemToBeIn(row, Locations.scrub(video.location().describe()));
  }

  private UsageException noVideo(long line, ObjectNode row, String cause) {
    Optional<String> nested = filter == null ? RowFilter.suggestFor(row) : Optional.empty();
    return TextFile.error(
        name,
        line,
        Secrets.removeFromMessage(origin(row) + cause)
            + nested
                .map(jq -> ". If its videos are nested, bring them out, as with --jq='" + jq + "'")
                .orElse(""));
  }

  /** Starts a message about a row, which the user cannot see at its line if a filter made it. */
  private String origin(ObjectNode row) {
    return filter == null ? "" : "--jq made " + Tables.quoted(row) + ", but ";
  }

  private void note(String text) {
    notes.accept(Locations.name(name) + ": " + text);
  }
}
