package io.framemill.internal.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Field;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** WebDataset: a tar in which the files of a row lie together, and share a key without dots. */
@AutoService(ShardFormat.class)
public record WebDatasetFormat() implements ShardFormat {
  private static final String CELLS = "json";
  private static final String ARRAY = "npy";

  @Override
  public String name() {
    return "webdataset";
  }

  @Override
  public String extension() {
    return "tar";
  }

  /** The caption has a file of its own too, and each file a header and padding. */
  @Override
  public long textBytes(VideoMetadata video) {
    return ShardFormat.super.textBytes(video)
        + VideoMetadata.bytesOf(video.caption())
        + 8L * TarConstants.DEFAULT_RCDSIZE;
  }

  @Override
  public Writer writer(CountingStream out, RowSchema schema) {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out);
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    return new Writer() {
      @Override
      public void write(Row row) throws IOException {
        WebDatasetFormat.write(row, tar);
      }

      @Override
      public void finish() throws IOException {
        tar.finish();
      }
    };
  }

  /** The JSON comes first, and has all cells but for their bytes, each of which is a file. */
  private static void write(Row row, TarArchiveOutputStream tar) throws IOException {
    RowHeader header = row.header();
    String key = ClipNames.of(header) + "p" + header.position().part() + ".";
    ObjectNode cells = Cells.of(new Row(header, null, row.values()));
    Map<String, byte[]> files = new LinkedHashMap<>();
    cells.path(RowSchema.TENSORS).forEach(tensor -> ((ObjectNode) tensor).remove("data"));
    filesIn(cells)
        .forEach(file -> files.put(file.get("path").asText(), Cells.bytes(file.remove("bytes"))));
    put(tar, key + CELLS, Json.bytes(cells));
    if (row.frames() instanceof Tensor pixels) {
      put(tar, key + ARRAY, pixels);
    }
    List<byte[]> frames = row.files();
    for (int slot = 0; slot < frames.size(); slot++) {
      put(
          tar,
          key
              + (row.frames() instanceof Value.File
                  ? header.encoding()
                  : nameOfFrame(header, slot)),
          frames.get(slot));
    }
    for (Tensor tensor : row.tensors()) {
      put(tar, key + nameOfTensor(tensor.name()), tensor);
    }
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      put(tar, key + file.getKey(), file.getValue());
    }
    VideoMetadata video = header.video();
    if (video.caption() != null) {
      put(tar, key + "txt", video.caption().getBytes(UTF_8));
    }
    if (video.labelIndex() != null) {
      put(tar, key + "cls", video.labelIndex().toString().getBytes(UTF_8));
    }
  }

  private static List<ObjectNode> filesIn(JsonNode cells) {
    return cells.properties().stream()
        .filter(cell -> !RowSchema.isBuiltIn(cell.getKey()))
        .flatMap(cell -> cell.getValue().findParents("path").stream())
        .map(ObjectNode.class::cast)
        .toList();
  }

  private static String nameOfFrame(RowHeader row, int slot) {
    return String.format(Locale.ROOT, "%05d.%s", slot, row.encoding().replace("jpeg", "jpg"));
  }

  private static String nameOfTensor(String name) {
    return URLEncoder.encode(name, UTF_8) + "." + ARRAY;
  }

  private static void put(TarArchiveOutputStream tar, String name, Tensor tensor)
      throws IOException {
    put(tar, name, Npy.header(tensor.dtype(), tensor.shape()), tensor.data());
  }

  private static void put(TarArchiveOutputStream tar, String name, byte[]... content)
      throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    // The same rows must give the same bytes.
    entry.setModTime(0);
    entry.setSize(Arrays.stream(content).mapToLong(bytes -> bytes.length).sum());
    tar.putArchiveEntry(entry);
    for (byte[] bytes : content) {
      tar.write(bytes);
    }
    tar.closeArchiveEntry();
  }

  @Override
  public void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows)
      throws IOException {
    try (TarArchiveInputStream tar = new TarArchiveInputStream(storage.read(shard))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (ending(entry).equals(CELLS)) {
          ObjectNode cells = (ObjectNode) Json.MAPPER.readTree(tar.readAllBytes());
          rows.accept(pixels ? withBytes(cells, tar) : Cells.toRow(cells, List.of()));
        }
      }
    }
  }

  private static String ending(TarArchiveEntry entry) {
    return entry.getName().substring(entry.getName().indexOf('.') + 1);
  }

  /** Reads the files that follow some cells, in the order in which they were written. */
  private static Row withBytes(ObjectNode cells, TarArchiveInputStream tar) throws IOException {
    RowHeader header = Cells.toRow(cells, List.of()).header();
    String first = next(tar, header);
    Value frames;
    if (first.equals(ARRAY)) {
      frames = header.framesOf(Npy.values(tar));
    } else {
      Field.Type type = first.equals(header.encoding()) ? Field.Type.FILE : Field.Type.FILES;
      List<byte[]> files = new ArrayList<>(List.of(tar.readAllBytes()));
      while (type == Field.Type.FILES && files.size() < header.frames()) {
        next(tar, header);
        files.add(tar.readAllBytes());
      }
      frames = header.framesOf(type, files);
    }
    for (JsonNode tensor : cells.path(RowSchema.TENSORS)) {
      next(tar, header);
      ((ObjectNode) tensor).put("data", Npy.values(tar));
    }
    for (ObjectNode file : filesIn(cells)) {
      next(tar, header);
      file.put("bytes", tar.readAllBytes());
    }
    return new Row(header, frames, Cells.toRow(cells, List.of()).values());
  }

  /** Moves on to a row's next file, and returns what follows the key in its name. */
  private static String next(TarArchiveInputStream tar, RowHeader row) throws IOException {
    TarArchiveEntry entry = tar.getNextEntry();
    if (entry == null || ending(entry).equals(CELLS)) {
      throw new IOException("a file of the row " + Words.quoted(row.id()) + " is missing");
    }
    return ending(entry);
  }
}
