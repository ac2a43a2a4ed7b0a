package io.framemill.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** WebDataset: a tar in which the files of a row lie together, and share a key without dots. */
@AutoService(ShardFormat.class)
public record WebDatasetFormat() implements ShardFormat {
  private static final String TENSORS = "tensors";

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
  public Writer writer(MeasuredStream out) {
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

  /** The JSON comes first, since it tells {@link #read} what follows. */
  private static void write(Row row, TarArchiveOutputStream tar) throws IOException {
    RowHeader header = row.header();
    String key = ClipNames.of(header) + "p" + header.position().part() + ".";
    put(tar, key + "json", Json.bytes(fields(row)));
    if (row.isRaw()) {
      put(tar, key + "npy", Npy.header(header.dtype().toString(), header.shape()), row.pixels());
    }
    for (int slot = 0; slot < row.files().size(); slot++) {
      String image =
          String.format(Locale.ROOT, "%05d.%s", slot, row.encoding().name().replace("jpeg", "jpg"));
      put(tar, key + (row.isMp4() ? "mp4" : image), row.files().get(slot));
    }
    for (Tensor tensor : row.tensors()) {
      String name = URLEncoder.encode(tensor.name(), UTF_8);
      put(tar, key + name + ".npy", Npy.header(tensor.dtype(), tensor.shape()), tensor.data());
    }
    VideoMetadata video = header.video();
    if (video.caption() != null) {
      put(tar, key + "txt", video.caption().getBytes(UTF_8));
    }
    if (video.labelIndex() != null) {
      put(tar, key + "cls", video.labelIndex().toString().getBytes(UTF_8));
    }
  }

  private static ObjectNode fields(Row row) {
    ObjectNode fields = Json.object();
    for (Column column : Column.values()) {
      fields.putPOJO(column.key(), column.value(row));
    }
    ArrayNode tensors = fields.putArray(TENSORS);
    for (Tensor tensor : row.tensors()) {
      tensors
          .addObject()
          .put("name", tensor.name())
          .put("dtype", tensor.dtype())
          .put("layout", tensor.layout())
          .putPOJO("shape", tensor.shape());
    }
    if (!row.header().measures().isEmpty()) {
      fields.putPOJO(Column.MEASURES, row.header().measures());
    }
    return fields;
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
        if (entry.getName().endsWith(".json")) {
          JsonNode fields = Json.MAPPER.readTree(tar.readAllBytes());
          Row bare = Column.toRow(fields, new byte[0], List.of(), List.of());
          rows.accept(pixels ? withPixels(bare, fields.path(TENSORS), tar) : bare);
        }
      }
    }
  }

  private static Row withPixels(Row bare, JsonNode aboutTensors, TarArchiveInputStream tar)
      throws IOException {
    byte[] pixels = bare.isRaw() ? Npy.values(next(tar, bare)) : bare.pixels();
    List<byte[]> files = new ArrayList<>();
    while (!bare.isRaw() && files.size() < (bare.isMp4() ? 1 : bare.header().frames())) {
      files.add(next(tar, bare).readAllBytes());
    }
    List<Tensor> tensors = new ArrayList<>();
    for (JsonNode about : aboutTensors) {
      JsonNode whole = ((ObjectNode) about).put("data", Npy.values(next(tar, bare)));
      tensors.add(Json.MAPPER.treeToValue(whole, Tensor.class));
    }
    return new Row(bare.header(), bare.encoding(), pixels, files, tensors);
  }

  private static InputStream next(TarArchiveInputStream tar, Row row) throws IOException {
    TarArchiveEntry entry = tar.getNextEntry();
    if (entry == null || entry.getName().endsWith(".json")) {
      throw new IOException("a file of the row " + Words.quoted(row.header().id()) + " is missing");
    }
    return tar;
  }
}
