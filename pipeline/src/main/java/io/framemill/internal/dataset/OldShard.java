package io.framemill.internal.dataset;

import static java.util.stream.Collectors.toCollection;

import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Outcome.Edit.Change;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A committed shard that is being replaced. Applying its edits twice gives what once does, so a
 * runner may repeat the work.
 */
final class OldShard {
  private final Dataset dataset;
  private final Turns turns;
  private final FileInfo file;
  private final Map<String, ShardWork.Edit> edits = new HashMap<>();
  private long rows;
  private ShardLine.Items items = ShardLine.Items.NONE;

  OldShard(Dataset dataset, Turns turns, ShardWork work) throws IOException {
    this.dataset = dataset;
    this.turns = turns;
    file = dataset.storage().find(dataset.path(Dataset.Folder.DATA, work.name()));
    work.edits().forEach(edit -> edits.put(edit.request().id(), edit));
  }

  /**
   * Hands over the rows that stay.
   *
   * @param decoded the outcomes of the pieces that went into the new shard
   */
  void copyRows(Collection<Outcome> decoded, Sink<Row> kept) throws IOException {
    Set<String> replaced = replacedBy(decoded);
    try {
      dataset.read(
          file,
          true,
          row -> {
            rows++;
            items = items.plus(row.header());
            if (!replaced.contains(row.header().video().videoId())) {
              kept.accept(withNewText(row));
            }
          });
    } catch (IOException | RuntimeException e) {
      throw new IOException(
          "copying the rows of %s failed (%s); if 'framemill verify' names that shard, remove it"
              .formatted(file.name(), e.getMessage()),
          e);
    }
  }

  /** Returns the videos whose old rows go. */
  private Set<String> replacedBy(Collection<Outcome> decoded) {
    Set<String> replaced =
        edits.keySet().stream()
            .filter(id -> edit(id, Change.FRAMES).isPresent())
            .collect(toCollection(HashSet::new));
    decoded.stream()
        .filter(OldShard::leavesOldRows)
        .map(Outcome::videoId)
        .forEach(replaced::remove);
    return replaced;
  }

  /** A piece that failed keeps its old rows, and its video is stale until a refresh swaps them. */
  private static boolean leavesOldRows(Outcome piece) {
    return piece instanceof Outcome.Failed failed && !Outcome.Failed.replacesRows(failed.reason());
  }

  private Optional<ShardWork.Edit> edit(String videoId, Change change) {
    return Optional.ofNullable(edits.get(videoId))
        .filter(edit -> edit.outcome().change() == change);
  }

  private Row withNewText(Row row) {
    VideoMetadata old = row.header().video();
    return edit(old.videoId(), Change.TEXT)
        .map(
            edit ->
                row.with(
                    edit.request()
                        .metadata(
                            edit.outcome().sighting().source(),
                            old.frames(),
                            old.fps(),
                            old.size())))
        .orElse(row);
  }

  /**
   * Puts a draft in its place, once the rows have been copied. At every step there is one shard of
   * this name or none, and a receipt for just its bytes. Returns whether the bytes changed.
   */
  boolean replaceWith(Draft draft, ShardLine line, Collection<Outcome> decoded) throws IOException {
    ShardLine old = new ShardLine(file.name(), rows, file.size(), dataset.checksum(file), items);
    Optional<FileInfo> oldReceipt = receiptOf(old);
    if (!dataset.storage().stat(file.location()).equals(Optional.of(file))) {
      // Another attempt was first.
      return false;
    }
    // The rows of a damaged shard must not get a sound checksum.
    FileInfo found = oldReceipt.orElseThrow(() -> CommittedFiles.withoutReceipt(file));
    Set<Outcome> outcomes = new LinkedHashSet<>(decoded);
    outcomes.addAll(carriedOver(dataset.storage().read(found, Receipt.class), replacedBy(decoded)));
    // A receipt without rows counts at once, so this run has relied on that of a killed one.
    Optional<FileInfo> counted =
        line.rows() == 0 ? dataset.storage().stat(dataset.receiptPath(line)) : Optional.empty();
    if (counted.isPresent()) {
      outcomes.addAll(dataset.storage().read(counted.get(), Receipt.class).outcomes());
    }
    dataset.put(
        dataset.receiptPath(line),
        Json.bytes(new Receipt(List.copyOf(outcomes))),
        Draft.Mode.REPLACE);
    turns.requireOwn();
    boolean changed = line.bytes() != old.bytes() || !line.crc32c().equals(old.crc32c());
    if (line.rows() == 0) {
      dataset.storage().delete(file.location());
    } else if (changed) {
      draft.publish();
    }
    if (!found.name().equals(line.receiptName())) {
      dataset.storage().delete(found.location());
    }
    return changed;
  }

  /** A receipt's name follows from its shard's bytes, which spares a listing of all receipts. */
  private Optional<FileInfo> receiptOf(ShardLine line) throws IOException {
    Optional<FileInfo> receipt = dataset.storage().stat(dataset.receiptPath(line));
    return receipt.isPresent()
        ? receipt
        : dataset.storage().stat(dataset.receiptPath(line.withoutItems()));
  }

  private List<Outcome> carriedOver(Receipt receipt, Set<String> replaced) {
    List<Outcome> carried = new ArrayList<>();
    for (Outcome outcome : receipt.outcomes()) {
      String id = outcome.videoId();
      if (outcome instanceof Outcome.Decoded piece && piece.hasRows() && !replaced.contains(id)) {
        carried.add(
            edit(id, Change.TEXT)
                .map(edit -> piece.seenAs(edit.outcome().sighting()))
                .orElse(piece));
      } else if (edit(id, Change.FRAMES).isEmpty()) {
        carried.add(outcome);
      }
    }
    return carried;
  }
}
