package io.framemill.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.row.Row;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a person has done in an exported folder, by the ids of the dataset's clips. It changes only
 * its own record there.
 */
public final class ExportEdits {
  private static final String RECORD = ExportFolder.inState("imported.json");

  /**
   * What the folder said at its last import. Only what has changed since overrules the dataset,
   * which may have had later corrections.
   *
   * @param captions a checksum of each edited one, by its clip's name
   */
  private record Imported(Map<String, String> captions, Set<String> deleted) {}

  private final Imported last;
  private final Imported now;
  private final Dataset dataset;
  private final ExportFolder folder;
  private final Journal journal;
  private final MetadataFile metadata;
  private final List<AddedColumn> columns;
  private final ClipFiles files;
  private final Map<String, String> captions = new HashMap<>();
  private final Map<String, Boolean> deleted = new HashMap<>();

  /** The clips whose frames are no longer those that the person saw. */
  private final List<String> reframed = new ArrayList<>();

  public ExportEdits(String root, Dataset dataset) throws IOException {
    this.dataset = dataset;
    folder = new ExportFolder(dataset.storage(), root);
    journal =
        new Journal(folder, new Journal.Owner(dataset.id().orElseThrow(), dataset.root(), null));
    int quantizer = requireNonNullElse(checkedOwner().quantizer(), Mp4Encoding.DEFAULT_QUANTIZER);
    metadata = new MetadataFile(folder);
    Optional<FileInfo> record = folder.stat(RECORD);
    last =
        record.isEmpty()
            ? new Imported(Map.of(), Set.of())
            : dataset.storage().read(record.get(), Imported.class);
    now = new Imported(new HashMap<>(last.captions), new HashSet<>(last.deleted));
    List<ShardLine> shards = dataset.shardList();
    columns = AddedColumn.whole(dataset, shards);
    files = new ClipFiles(dataset, dataset.complete(), columns, quantizer);
    dataset.readLedger(files::notice);
    for (ShardLine shard : shards) {
      read(shard);
    }
  }

  private Journal.Owner checkedOwner() throws IOException {
    String subject = "--from: " + folder.root();
    Journal.Owner owner =
        journal
            .earlierOwner()
            .orElseThrow(
                () ->
                    new UsageException(
                        subject
                            + " has no record of an export; name the folder of one, with its hidden"
                            + " .framemill, or export into it once more"));
    if (!dataset.id().equals(Optional.of(owner.id()))) {
      throw new UsageException(
          subject
              + " has the clips of another dataset, which was in "
              + owner.location()
              + " then");
    }
    // A subfolder may be for the good clips as well as for the bad.
    dataset
        .storage()
        .list(
            folder.root(),
            Storage.ANY_DEPTH,
            file -> {
              if (file.name().endsWith(ExportFolder.VIDEO)
                  && !folder.has(file.name())
                  && journal.of(file.name().replace(ExportFolder.VIDEO, "")).placed()) {
                throw new UsageException(
                    "--from: "
                        + file.location()
                        + " was moved into a subfolder; move the clips that are to stay back, and"
                        + " the others out of "
                        + folder.root());
              }
            },
            locked -> {});
    if (journal.clips().stream().noneMatch(clip -> folder.has(clip + ExportFolder.VIDEO))) {
      throw new UsageException(
          subject
              + " has none of its MP4s, so every clip would be marked as deleted; put them back");
    }
    return owner;
  }

  private void read(ShardLine shard) throws IOException {
    ShardColumns added = ShardColumns.read(columns, shard);
    Map<String, String> touched = new HashMap<>();
    for (Row view : dataset.views(shard)) {
      String name = ClipNames.of(view.header());
      if (journal.knows(name) && notice(added, view, journal.of(name))) {
        touched.put(name, view.header().id());
      }
    }
    if (!touched.isEmpty()) {
      files.read(
          shard,
          row -> touched.containsKey(ClipNames.of(row)),
          clip -> forgetIfReframed(clip, requireNonNull(touched.get(clip.name()))));
    }
  }

  /**
   * Notes what was done to a clip, and returns whether anything was that the dataset does not know.
   */
  private boolean notice(ShardColumns added, Row view, Journal.Written written) throws IOException {
    String id = view.header().id();
    String stored = requireNonNullElse(added.applyTo(view).header().video().caption(), "");
    String name = written.clip();
    Optional<String> edited =
        metadata.editedCaption(written, name, stored, added.has(ColumnInfo.EDITED_CAPTION, id));
    if (edited.isPresent()) {
      String checksum = ExportFolder.checksumOfCaption(edited.get());
      boolean isKnown =
          checksum.equals(now.captions.put(name, checksum))
              && added.has(ColumnInfo.EDITED_CAPTION, id);
      if (!isKnown && !ExportFolder.isSameCaption(edited.get(), stored)) {
        captions.put(id, edited.get());
      }
    }
    boolean isGone = !folder.has(name + ExportFolder.VIDEO);
    boolean hasChanged =
        isGone
            ? written.placed() && (now.deleted.add(name) || !added.has(ColumnInfo.DELETED, id))
            : now.deleted.remove(name);
    if (hasChanged && isGone != added.isDeleted(id)) {
      deleted.put(id, isGone);
    }
    return captions.containsKey(id) || deleted.containsKey(id);
  }

  private void forgetIfReframed(ExportedClip clip, String id) throws IOException {
    Set<String> seen = journal.of(clip.name()).videos();
    if (!seen.isEmpty() && !seen.contains(ExportFolder.checksumOfVideo(clip.mp4()))) {
      reframed.add(clip.name());
      captions.remove(id);
      deleted.remove(id);
      now.captions.remove(clip.name());
      now.deleted.remove(clip.name());
    }
  }

  /** Returns those that differ from the dataset's. */
  public Map<String, String> captions() {
    return captions;
  }

  /** Returns true for each clip that was deleted, and false for each that was put back. */
  public Map<String, Boolean> deleted() {
    return deleted;
  }

  /** Records that the dataset has taken them. */
  public void markImported() throws IOException {
    if (!now.equals(last)) {
      folder.put(RECORD, Json.bytes(now));
    }
  }

  public Optional<String> warning() {
    return reframed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Warning: the dataset has new frames for %s that you edited or deleted, so that work was not imported; export again, look at them, and import again: %s"
                .formatted(Words.count(reframed.size(), "clip"), ExportReport.named(reframed)));
  }
}
