package io.framemill.it;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.parquet.ParquetInput;
import io.framemill.internal.report.Verifier;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.Row;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A dataset, read back. */
record Written(Dataset dataset) {
  static Written at(Path folder) {
    return new Written(new Dataset(Storage.DEFAULT, folder.toString()));
  }

  /** Writes a JSONL manifest. Each row is a video's name, or JSON with single quotes. */
  static Path manifest(Path folder, Object... rows) throws IOException {
    List<String> lines =
        Run.words(rows).stream()
            .map(
                row ->
                    row.startsWith("{") ? row.replace('\'', '"') : Json.text(Map.of("video", row)))
            .toList();
    return Files.write(folder.resolve("videos.jsonl"), lines);
  }

  /** Copies the dataset that the first release wrote in a format. */
  static void copyOfRelease(String format, Path copy) throws IOException {
    copy(Path.of("src/test/resources/format-1", format), copy);
  }

  static void copy(Path dataset, Path copy) throws IOException {
    try (Stream<Path> files = Files.walk(dataset)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(dataset.relativize(file).toString()));
      }
    }
  }

  List<Row> rows() throws IOException {
    List<Row> rows = new ArrayList<>();
    for (FileInfo shard : shards()) {
      dataset.read(shard, true, rows::add);
    }
    rows.sort(comparing(row -> row.header().id()));
    return rows;
  }

  /** Returns each row's id, frames and a hash of its pixels, files and tensors. */
  List<String> digest() throws IOException {
    return rows().stream()
        .map(
            row ->
                row.header().id()
                    + Arrays.toString(row.header().frameIndices())
                    + Arrays.hashCode(row.pixels())
                    + row.files().stream().map(Arrays::hashCode).toList()
                    + row.tensors().stream().map(tensor -> Arrays.hashCode(tensor.data())).toList())
        .toList();
  }

  /** Returns every column of every row, in the order of their ids. */
  List<String> contents() throws IOException {
    return rows().stream()
        .map(
            row ->
                Cells.of(row.light())
                    + " "
                    + Arrays.hashCode(row.pixels())
                    + row.files().stream().map(Arrays::hashCode).toList())
        .toList();
  }

  List<FileInfo> shards() throws IOException {
    return dataset.list(Dataset.Folder.DATA);
  }

  Map<String, LedgerLine> ledger() throws IOException {
    Map<String, LedgerLine> lines = new TreeMap<>();
    dataset.readLedger(line -> assertThat(lines.put(line.videoId(), line)).isNull());
    return lines;
  }

  /** Returns each video's status, with its reason if it has one. */
  Map<String, String> statuses() throws IOException {
    return ledger().values().stream()
        .collect(
            toMap(
                LedgerLine::videoId,
                line -> line.status() + (line.reason() == null ? "" : " " + line.reason())));
  }

  /**
   * Returns what a column's files say of each view, by its id without #c0v0p0, as a reader of all
   * those files sees it: the value, or else the reason.
   */
  Map<String, Object> column(String name) throws IOException {
    Map<String, Object> values = new TreeMap<>();
    for (FileInfo file : dataset.storage().list(dataset.path(Dataset.Folder.COLUMNS, name))) {
      if (file.name().endsWith(".parquet")) {
        ParquetInput.read(
            dataset.storage(),
            file,
            any -> true,
            row -> {
              JsonNode cell = row.get(row.hasNonNull(name) ? name : "failure");
              assertThat(
                      values.put(
                          row.get("id").asText().replace("#c0v0p0", ""),
                          cell.isTextual()
                              ? cell.asText()
                              : cell.isNumber() ? cell.asDouble() : cell))
                  .as("an earlier row of %s", row)
                  .isNull();
            });
      }
    }
    return values;
  }

  Written verified() throws IOException {
    List<String> problems = new ArrayList<>();
    Verifier.verify(dataset, problems::add);
    assertThat(problems).isEmpty();
    return this;
  }

  /** Makes a local dataset's receipts those of a release that recorded neither. */
  void forgetKindsAndChecksums() throws IOException {
    for (FileInfo receipt : dataset.list(Dataset.Folder.RECEIPTS)) {
      Path file = Path.of(receipt.location());
      String older =
          Files.readString(file)
              .replaceAll("(\"fingerprint\":\"(\\w+\\.){3}\\w+)\\.\\w*", "$1")
              .replaceAll("\"checksum\":\"\\w*\",", "");
      assertThat(older).doesNotContain("checksum").containsPattern("\"(\\w+\\.){3}\\w+\"");
      Files.writeString(file, older);
    }
  }
}
