package io.framemill.internal.export;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.encoding.ViewMp4;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes an MP4 of each view of each clip of a dataset. */
final class ClipFiles {
  /**
   * The parameters of a resize by which a user has asked for a size, which a trainer then needs.
   */
  private static final Set<String> FIXING_A_SIZE = Set.of("height", "sizes", "crop");

  private final boolean keepsSize;
  private final Dataset dataset;
  private final TensorFormat tensor;
  private final Optional<SoundFormat> soundFormat;
  private final int quantizer;
  private final Map<String, Appearance> appearances = new HashMap<>();

  private final List<AddedColumn> columns;

  /** The view that is being joined from its parts, which are adjacent and in order. */
  private @Nullable ViewMp4 view;

  /** Takes the quantizer for clips that are not stored as one MP4. */
  ClipFiles(Dataset dataset, Descriptor descriptor, List<AddedColumn> columns, int quantizer) {
    this.dataset = dataset;
    this.columns = columns;
    tensor = descriptor.tensor();
    keepsSize =
        !Collections.disjoint(
            FIXING_A_SIZE,
            Spec.parse(descriptor.settings().getOrDefault("resize", "none")).values().keySet());
    this.quantizer = quantizer;
    soundFormat = descriptor.sound();
    Optional<String> refusal = soundFormat.flatMap(new Mp4Encoding()::refusal);
    if (refusal.isPresent()) {
      throw new JobException(
          dataset.root()
              + ": "
              + refusal.get()
              + "; make it again with --overwrite and such a rate in --audio");
    }
  }

  /** Takes what the ledger says of a video whose clips are to come. */
  void notice(LedgerLine video) {
    if (video.appearance() != null) {
      appearances.put(video.videoId(), video.appearance());
    }
  }

  private Appearance appearanceOf(RowHeader row) {
    return appearances.getOrDefault(row.video().videoId(), Appearance.PLAIN);
  }

  private Size sizeOf(RowHeader row) {
    return keepsSize ? row.size() : Mp4Encoding.squared(row.size(), appearanceOf(row));
  }

  /** Hands over those clips of a shard that are wanted, with what the added columns say of them. */
  void read(ShardLine shard, Predicate<RowHeader> wanted, Sink<ExportedClip> clips)
      throws IOException {
    ShardColumns added = ShardColumns.read(columns, shard);
    try {
      dataset.read(dataset.intact(shard), wanted, row -> add(added.applyTo(row), added, clips));
    } finally {
      endView();
    }
  }

  private void add(Row row, ShardColumns added, Sink<ExportedClip> clips) throws IOException {
    RowHeader header = row.header();
    ViewMp4 mp4 =
        view == null
            ? new ViewMp4(tensor, soundFormat, quantizer, appearanceOf(header), sizeOf(header))
            : view;
    view = mp4;
    try {
      mp4.add(row);
      if (header.position().part() == header.position().parts() - 1) {
        clips.accept(describe(row, mp4.header(), mp4.finish(), added));
        endView();
      }
    } catch (VideoException e) {
      throw e.reason() == Reason.BAD_GEOMETRY
          ? new JobException("the row " + Words.quoted(header.id()) + ": " + e.getMessage())
          : dataset.unreadable(header, e);
    }
  }

  private ExportedClip describe(Row row, RowHeader first, byte[] mp4, ShardColumns added) {
    ObjectNode facts =
        Json.object()
            .put("label", requireNonNullElse(first.video().label(), ""))
            .put("id", first.id())
            .put("video_id", first.video().videoId())
            .put("source_seconds", first.timestamps()[0])
            .put("frames", first.frames())
            .put("fps", Mp4Encoding.fps(first))
            .put("height", first.size().height())
            .put("width", sizeOf(first).width());
    row.numbers()
        .forEach((name, number) -> facts.withObjectProperty(RowSchema.NUMBERS).put(name, number));
    Cells.of(row.light()).properties().stream()
        .filter(cell -> !RowSchema.isBuiltIn(cell.getKey()))
        .forEach(cell -> facts.putIfAbsent(cell.getKey(), cell.getValue()));
    columns.stream()
        .map(AddedColumn::info)
        .filter(ColumnInfo::givesValues)
        .forEach(column -> keepPlace(column.field(), facts));
    return new ExportedClip(
        ClipNames.of(first),
        mp4,
        requireNonNullElse(first.video().caption(), ""),
        added.has(ColumnInfo.EDITED_CAPTION, first.id()),
        facts);
  }

  /**
   * Gives a line the key of a value that its clip lacks, or an earlier export's value would stay
   * there.
   */
  private static void keepPlace(Field field, ObjectNode facts) {
    switch (field.type()) {
      case NUMBER ->
          facts.withObjectProperty(RowSchema.NUMBERS).putIfAbsent(field.name(), facts.nullNode());
      case TEXT -> facts.putIfAbsent(field.name(), facts.textNode(""));
      case NUMBERS, TEXTS -> facts.putIfAbsent(field.name(), facts.arrayNode());
      case TENSOR, FILE, FILES -> {}
    }
  }

  private void endView() {
    if (view != null) {
      view.close();
      view = null;
    }
  }
}
