package io.framemill.internal.dataset;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.history.History;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Ends a run: writes {@code shards.jsonl}, {@code videos/} and {@code dataset.json} from the
 * receipts.
 */
public record Ledger(Dataset dataset, String run, RowSchema schema) {
  /** One file of the ledger for so many bytes of plans and receipts: about 10,000 videos. */
  private static final long RECORD_BYTES_A_FILE = 12 << 20;

  /** Lists the shards, once all are committed. Returns the plans and receipts that count. */
  public List<FileInfo> writeShardList() throws IOException {
    requireTurn();
    dataset.remove(Dataset.Folder.DATA, Turns.revoked(dataset));
    CommittedFiles committed = CommittedFiles.in(dataset);
    writeLines(dataset.shardListPath(), committed.shards());
    return committed.records();
  }

  /** Returns how many files the ledger of some plans and receipts gets. */
  public static int fileCount(List<FileInfo> records) {
    return (int) (records.stream().mapToLong(FileInfo::size).sum() / RECORD_BYTES_A_FILE + 1);
  }

  /** Returns which of the ledger's files has a video's line. */
  public static int fileOf(String videoId, int files) {
    return Hashes.bucket("ledger", videoId, files);
  }

  /** Returns what names the file with a video's line, in a ledger that is whole. */
  public static UnaryOperator<String> filesOfVideos(Dataset dataset) throws IOException {
    int files =
        dataset.names(Dataset.Folder.VIDEOS).stream()
            .findAny()
            .map(name -> Integer.valueOf(name.replaceAll(".*-of-|\\.jsonl", "")))
            .orElse(1);
    return videoId -> Dataset.ledgerName(fileOf(videoId, files), files);
  }

  /** Writes one file of the ledger, from all outcomes of its videos. */
  public LedgerCounts writeFile(int file, int files, List<Outcome> outcomes) throws IOException {
    requireTurn();
    String name = Dataset.ledgerName(file, files);
    LedgerCounts counts = new LedgerCounts(name);
    List<LedgerLine> lines = new ArrayList<>();
    for (List<Outcome> ofVideo :
        outcomes.stream().collect(groupingBy(Outcome::videoId, TreeMap::new, toList())).values()) {
      History history = new History(ofVideo);
      boolean now = history.wasSeenBy(run);
      if (history.hasLine(now)) {
        LedgerLine line = LedgerLine.of(history);
        lines.add(line);
        counts.add(line, now);
      }
    }
    writeLines(dataset.path(Dataset.Folder.VIDEOS, name), lines);
    return counts;
  }

  private void writeLines(String location, List<?> lines) throws IOException {
    Draft.fill(
        dataset.draft(location, Draft.Mode.REPLACE),
        out -> {
          for (Object line : lines) {
            Json.writeLine(out, line);
          }
        });
  }

  /**
   * Removes the files of earlier ledgers, once all of this one's are written. Returns its counts.
   */
  public Descriptor.Counts close(LedgerCounts counts) throws IOException {
    requireTurn();
    dataset.remove(Dataset.Folder.VIDEOS, name -> !counts.files().contains(name));
    return counts.counts(dataset.shardList());
  }

  /** Marks the dataset complete. */
  public void finish(Descriptor.Counts counts, Descriptor.LastRun last, Reporter reporter)
      throws IOException {
    dataset.discardDrafts(reporter);
    dataset.remove(Dataset.Folder.ATTEMPTS, name -> true);
    dataset.remove(Dataset.Folder.SCRATCH, name -> true);
    requireTurn();
    Descriptor descriptor = dataset.descriptor().orElseThrow();
    DatasetCard.seal(dataset, descriptor, schema);
    dataset.write(descriptor.finished(counts, last));
  }

  /**
   * Returns the counts that the last run left, if a run that learns nothing new can leave them too.
   */
  public Optional<Descriptor.Counts> countsIfCurrent() throws IOException {
    Descriptor.Counts counts = dataset.descriptor().map(Descriptor::counts).orElse(null);
    // A folder that could not be listed is an io failure, whose line goes when it is not met again.
    if (counts == null || counts.videosWith(Reason.IO) > 0) {
      return Optional.empty();
    }
    Set<String> files = dataset.names(Dataset.Folder.VIDEOS);
    boolean whole =
        !files.isEmpty()
            && IntStream.range(0, files.size())
                .allMatch(file -> files.contains(Dataset.ledgerName(file, files.size())))
            && dataset.storage().stat(dataset.shardListPath()).isPresent()
            && dataset.list(Dataset.Folder.DATA).stream().mapToLong(FileInfo::size).sum()
                == counts.bytes();
    return whole ? Optional.of(counts) : Optional.empty();
  }

  private void requireTurn() throws IOException {
    new Turns(dataset, run).requireOwn();
  }
}
