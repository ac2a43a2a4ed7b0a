package io.framemill.internal.run;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Committed;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.LedgerLine;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.input.Entry;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Item;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The last steps: {@code shards.jsonl}, {@code videos/} and {@code dataset.json}, from the
 * receipts.
 */
public final class Ledger {
  /** One file of the ledger for so many bytes of plans and receipts: about 10,000 videos. */
  private static final long RECORD_BYTES_A_FILE = 12 << 20;

  /** Some plans and receipts to read, and how many files the ledger gets. */
  public record Records(int files, List<Item> items) implements Serializable {}

  /** An outcome on its way to its file of the ledger. */
  public record Posting(int files, Outcome outcome) implements Serializable {}

  private Ledger() {}

  /** Starts when every shard is committed. */
  public static void open(JobSpec job, Route<Records> bundles) throws IOException {
    Dataset dataset = job.dataset();
    Committed committed = Committed.in(dataset);
    writeLines(dataset, dataset.shardListPath(), committed.shards());
    int files =
        (int) (committed.records().stream().mapToLong(Item::size).sum() / RECORD_BYTES_A_FILE + 1);
    Listing.inBundles(
        committed.records(), (key, items) -> bundles.send(key, new Records(files, items)));
  }

  public static void read(JobSpec job, Records records, Route<Posting> postings)
      throws IOException {
    Listing.readOutcomes(
        job.dataset(),
        records.items,
        outcome ->
            postings.send(
                Hashes.bucket("ledger", outcome.videoId(), records.files),
                new Posting(records.files, outcome)));
  }

  public static Tally write(JobSpec job, int file, Iterable<Posting> postings) throws IOException {
    Map<String, List<Outcome>> byVideo = new TreeMap<>();
    int files = 1;
    for (Posting posting : postings) {
      files = posting.files;
      byVideo
          .computeIfAbsent(posting.outcome.videoId(), id -> new ArrayList<>())
          .add(posting.outcome);
    }
    Tally tally = new Tally();
    List<LedgerLine> lines = new ArrayList<>();
    for (List<Outcome> outcomes : byVideo.values()) {
      History history = new History(outcomes);
      LedgerLine line = history.toLine();
      boolean now = history.wasSeenBy(job.run());
      // Once a folder can be listed, its videos have lines of their own.
      if (now || line.clips() > 0 || !Entry.isUnlistedFolder(line.videoId())) {
        lines.add(line);
        tally.add(line, now);
      }
    }
    String name = Dataset.ledgerName(file, files);
    writeLines(job.dataset(), job.dataset().path(Dataset.Folder.VIDEOS, name), lines);
    tally.files().add(name);
    return tally;
  }

  private static void writeLines(Dataset dataset, String location, List<?> lines)
      throws IOException {
    try (Draft draft = dataset.draft(location, Draft.Mode.REPLACE)) {
      for (Object line : lines) {
        Json.writeLine(draft.stream(), line);
      }
      draft.publish();
    }
  }

  /** Marks the dataset complete. Only then does it fail a job in which too much went wrong. */
  public static void close(JobSpec job, Iterable<Tally> tallies) throws IOException {
    Dataset dataset = job.dataset();
    Tally tally = new Tally();
    tallies.forEach(tally::add);
    dataset.remove(Dataset.Folder.VIDEOS, name -> !tally.files().contains(name));
    dataset.remove(Dataset.Folder.ATTEMPTS, name -> true);
    dataset.remove(Dataset.Folder.SCRATCH, name -> true);
    List<ShardLine> shards = new ArrayList<>();
    dataset.readLines(
        dataset.storage().find(dataset.shardListPath()), ShardLine.class, shards::add);
    Totals totals = Admission.totals(job).orElseThrow();
    Descriptor.LastRun run = tally.lastRun(job.run(), totals.videos());
    dataset.write(dataset.descriptor().orElseThrow().finished(tally.counts(shards), run));
    if (totals.census().stoppedEarly()) {
      throw Census.earlyStop();
    }
    if (run.stale() > 0) {
      throw new JobException(
          Words.count(run.stale(), "video")
              + " changed after being written, and the old rows stay; "
              + (job.overwrite() ? "run the same command once more" : "pass --overwrite")
              + " to make all rows anew");
    }
    if (job.failsWith(run.failed(), run.videos())) {
      throw new JobException(
          run.failed()
              + " of "
              + Words.count(run.videos(), "video")
              + " failed, which is above --maxFailedFraction="
              + Words.number(job.maxFailedFraction())
              + "; the dataset is complete for the others");
    }
  }
}
