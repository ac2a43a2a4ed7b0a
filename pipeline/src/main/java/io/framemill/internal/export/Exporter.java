package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.format.ClipNames;
import io.framemill.internal.format.Column;
import io.framemill.internal.format.Mp4Encoding;
import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes an MP4 and a caption for each view of each clip, and a line of metadata. */
public final class Exporter {
  /** What an export did. */
  public record Result(long clips, long withoutCaption, int removedFiles) {}

  private final Dataset dataset;
  private final TensorFormat tensor;
  private final ExportFolder folder;
  private final int quantizer;

  // The view that is being joined from its parts, which are adjacent and in order.
  private final List<RowHeader> parts = new ArrayList<>();
  private Mp4Encoder.@Nullable Writer joined;

  private long clips;
  private long withoutCaption;

  private Exporter(Dataset dataset, TensorFormat tensor, ExportFolder folder, int quantizer) {
    this.dataset = dataset;
    this.tensor = tensor;
    this.folder = folder;
    this.quantizer = quantizer;
  }

  /**
   * Makes a folder hold just the clips of a dataset.
   *
   * @param quantizer for clips that are not stored as one MP4
   */
  public static Result export(Dataset dataset, String target, int quantizer) throws IOException {
    Descriptor descriptor = dataset.descriptor().orElseThrow();
    if (!descriptor.complete()) {
      throw new JobException(
          dataset.root() + " is not complete; run its job again, or let that finish");
    }
    if (target.equals(dataset.root())
        || Arrays.stream(Dataset.Folder.values()).map(dataset::path).anyMatch(target::equals)) {
      throw new UsageException(target + " is the dataset's own; choose another folder");
    }
    ExportFolder folder = new ExportFolder(dataset.storage(), target);
    Exporter exporter = new Exporter(dataset, descriptor.tensor(), folder, quantizer);
    try {
      folder.writeMetadata(exporter::exportAll);
    } finally {
      exporter.endView();
    }
    return new Result(exporter.clips, exporter.withoutCaption, folder.removeEarlier());
  }

  private void exportAll(OutputStream metadata) throws IOException {
    for (ShardLine listed : dataset.shardList()) {
      String location = dataset.path(Dataset.Folder.DATA, listed.name());
      FileInfo shard = dataset.storage().stat(location).orElse(null);
      if (shard == null || !dataset.checksum(shard).equals(listed.crc32c())) {
        throw new JobException(
            location + " is missing or damaged; 'framemill verify' says how to mend it");
      }
      dataset.read(shard, true, row -> add(row, metadata));
    }
  }

  private void add(Row row, OutputStream metadata) throws IOException {
    RowHeader header = row.header();
    parts.add(header);
    try {
      boolean asStored = row.isMp4() && header.position().parts() == 1;
      if (!asStored) {
        join(row);
      }
      if (parts.size() == header.position().parts()) {
        write(asStored ? row.files().get(0) : requireNonNull(joined).finish(), metadata);
        endView();
      }
    } catch (VideoException e) {
      throw dataset.unreadable(header, e);
    }
  }

  private void join(Row part) throws VideoException, IOException {
    RowHeader first = parts.get(0);
    if (joined == null) {
      Optional<String> refusal = new Mp4Encoding().refusal(first.size());
      if (refusal.isPresent()) {
        throw new JobException("the row " + Words.quoted(first.id()) + ": " + refusal.get());
      }
      joined = Mp4Encoding.open(first, first.frames() * first.position().parts(), quantizer);
    }
    Mp4Encoder.Writer file = joined;
    int before = frames() - part.header().frames();
    part.encoding()
        .pictures(
            part,
            IntStream.range(0, part.header().frames()).toArray(),
            tensor,
            (slot, frame) -> file.put(before + slot, frame.rgb()));
  }

  private int frames() {
    return parts.stream().mapToInt(RowHeader::frames).sum();
  }

  private void write(byte[] mp4, OutputStream metadata) throws IOException {
    RowHeader first = parts.get(0);
    String name = ClipNames.of(first);
    // Never null, since Hugging Face takes each column's type from the first lines.
    String caption = requireNonNullElse(first.video().caption(), "");
    folder.put(name + ".mp4", mp4);
    folder.put(name + ".txt", caption.getBytes(UTF_8));
    // DiffSynth reads video and prompt. Hugging Face makes its video of file_name, if that follows.
    ObjectNode line =
        Json.object()
            .put("video", name + ".mp4")
            .put("file_name", name + ".mp4")
            .put("prompt", caption)
            .put("caption", caption)
            .put("label", requireNonNullElse(first.video().label(), ""))
            .put("id", first.id())
            .put("video_id", first.video().videoId())
            .put("source_seconds", first.timestamps()[0])
            .put("frames", frames())
            .put("fps", Mp4Encoding.fps(first))
            .put("height", first.size().height())
            .put("width", first.size().width());
    if (!first.measures().isEmpty()) {
      line.putPOJO(Column.MEASURES, first.measures());
    }
    Json.writeLine(metadata, line);
    clips++;
    withoutCaption += caption.isBlank() ? 1 : 0;
  }

  private void endView() {
    parts.clear();
    if (joined != null) {
      joined.close();
      joined = null;
    }
  }
}
