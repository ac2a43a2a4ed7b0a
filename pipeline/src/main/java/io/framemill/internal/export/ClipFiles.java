package io.framemill.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.encoding.Mp4Sound;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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

  // The view that is being joined from its parts, which are adjacent and in order.
  private final List<RowHeader> parts = new ArrayList<>();
  private Mp4Encoder.@Nullable Writer joined;
  private @Nullable Mp4Sound sound;

  /** Takes the quantizer for clips that are not stored as one MP4. */
  ClipFiles(Dataset dataset, Descriptor descriptor, int quantizer) {
    this.dataset = dataset;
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

  /** Hands over those clips of a shard whose names are wanted. */
  void read(ShardLine listed, Predicate<String> wanted, Sink<ExportedClip> clips)
      throws IOException {
    String location = dataset.path(Dataset.Folder.DATA, listed.name());
    FileInfo shard = dataset.storage().stat(location).orElse(null);
    if (shard == null || !dataset.checksum(shard).equals(listed.crc32c())) {
      throw new JobException(
          location + " is missing or damaged; 'framemill verify' says how to mend it");
    }
    try {
      dataset.read(shard, header -> wanted.test(ClipNames.of(header)), row -> add(row, clips));
    } finally {
      endView();
    }
  }

  private void add(Row row, Sink<ExportedClip> clips) throws IOException {
    RowHeader header = row.header();
    parts.add(header);
    try {
      boolean asStored =
          FrameEncoding.of(header) instanceof Mp4Encoding && header.position().parts() == 1;
      if (!asStored) {
        join(row);
      }
      if (parts.size() == header.position().parts()) {
        clips.accept(describe(row, asStored ? row.files().get(0) : finishView()));
        endView();
      }
    } catch (VideoException e) {
      throw dataset.unreadable(header, e);
    }
  }

  private void join(Row part) throws VideoException, IOException {
    RowHeader first = parts.get(0);
    if (joined == null) {
      Optional<String> refusal = new Mp4Encoding().refusal(sizeOf(first));
      if (refusal.isPresent()) {
        throw new JobException("the row " + Words.quoted(first.id()) + ": " + refusal.get());
      }
      joined =
          Mp4Encoding.open(
              first,
              first.frames() * first.position().parts(),
              quantizer,
              appearanceOf(first),
              sizeOf(first));
    }
    Mp4Encoder.Writer file = joined;
    int before = frames() - part.header().frames();
    FrameEncoding.of(part.header())
        .pictures(
            part,
            IntStream.range(0, part.header().frames()).toArray(),
            tensor,
            (slot, frame) -> file.put(before + slot, frame.rgb()));
    if (soundFormat.isPresent()) {
      sound = sound == null ? new Mp4Sound(soundFormat.get()) : sound;
      FrameEncoding.of(part.header()).readSound(part, soundFormat.get(), sound::add);
    }
  }

  private byte[] finishView() throws VideoException, IOException {
    byte[] mute = requireNonNull(joined).finish();
    return sound == null ? mute : sound.addTo(mute, RowHeader.join(parts));
  }

  private int frames() {
    return parts.stream().mapToInt(RowHeader::frames).sum();
  }

  private ExportedClip describe(Row row, byte[] mp4) {
    RowHeader first = parts.get(0);
    ObjectNode facts =
        Json.object()
            .put("label", requireNonNullElse(first.video().label(), ""))
            .put("id", first.id())
            .put("video_id", first.video().videoId())
            .put("source_seconds", first.timestamps()[0])
            .put("frames", frames())
            .put("fps", Mp4Encoding.fps(first))
            .put("height", first.size().height())
            .put("width", sizeOf(first).width());
    if (!row.numbers().isEmpty()) {
      facts.putPOJO(RowSchema.NUMBERS, row.numbers());
    }
    Cells.of(row.light()).properties().stream()
        .filter(cell -> !RowSchema.isBuiltIn(cell.getKey()))
        .forEach(cell -> facts.putIfAbsent(cell.getKey(), cell.getValue()));
    return new ExportedClip(
        ClipNames.of(first), mp4, requireNonNullElse(first.video().caption(), ""), facts);
  }

  private void endView() {
    parts.clear();
    if (joined != null) {
      joined.close();
      joined = null;
    }
    if (sound != null) {
      sound.close();
      sound = null;
    }
  }
}
