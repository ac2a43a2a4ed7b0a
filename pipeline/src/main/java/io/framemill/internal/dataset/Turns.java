package io.framemill.internal.dataset;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.NumberedFiles;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets one run at a time write to a dataset, on stores that have no lock and with no clock.
 *
 * <p>A turn is a numbered file with a run's name, which only one run can create. The run with the
 * highest may write. Nothing tells a killed run from a slow one, so a new run takes the turn from
 * one that has not finished, and that one stops before its next commit.
 *
 * <p>A commit that is under way by then has its receipt, but no shard yet. The new run marks such
 * shards as revoked before it reads what is written. They never count, and whoever finds one
 * removes it.
 */
public record Turns(Dataset dataset, String run) {

  /** Ends the name of a mark, so that no reader takes it for a shard. */
  private static final String REVOKED = ".revoked";

  /**
   * A run's leave to write. A dataset starts with the number 0, which is nobody's.
   *
   * @param unfinished the runs that it has taken over from, directly or not
   */
  public record Turn(long number, String run, List<String> unfinished) {}

  private NumberedFiles files() {
    return new NumberedFiles(dataset.storage(), dataset.path(Dataset.Folder.TURNS));
  }

  public Turn latest() throws IOException {
    return latestOf(files().list());
  }

  private Turn latestOf(NavigableMap<Long, FileInfo> turns) throws IOException {
    return turns.isEmpty()
        ? new Turn(0, "", List.of())
        : dataset.storage().read(turns.lastEntry().getValue(), Turn.class);
  }

  /** Takes a turn, unless another run has been quicker. Taking it again changes nothing. */
  public void take(long number) throws IOException {
    take(number, List.of());
  }

  private void take(long number, List<String> unfinished) throws IOException {
    dataset.put(
        files().location(number),
        Json.bytes(new Turn(number, run, unfinished)),
        Draft.Mode.KEEP_EXISTING);
    NavigableMap<Long, FileInfo> turns = files().list();
    if (!latestOf(turns).run.equals(run)) {
      throw new UsageException(dataset.busy());
    }
    // The run before may be about to read its own.
    for (FileInfo older : turns.headMap(number - 1).values()) {
      dataset.storage().delete(older.location());
    }
  }

  /**
   * Takes the turn from a run that has not finished, and returns its number. Given this run's own
   * turn, it completes what an earlier attempt began.
   */
  public long takeOver(Turn last) throws IOException {
    boolean own = last.run.equals(run);
    long number = own ? last.number : last.number + 1;
    List<String> unfinished =
        own
            ? last.unfinished
            : Stream.concat(last.unfinished.stream(), Stream.of(last.run)).toList();
    take(number, unfinished);
    Set<String> published = dataset.names(Dataset.Folder.DATA);
    for (String receipt : dataset.names(Dataset.Folder.RECEIPTS)) {
      Optional<String> underWay =
          ShardLine.ofReceipt(receipt)
              .filter(shard -> shard.rows() > 0)
              .map(ShardLine::name)
              .filter(
                  shard ->
                      unfinished.stream().anyMatch(shard::startsWith)
                          && !published.contains(shard));
      if (underWay.isPresent()) {
        dataset.put(revocation(underWay.get()), new byte[0], Draft.Mode.KEEP_EXISTING);
      }
    }
    dataset.remove(Dataset.Folder.DATA, revoked(dataset));
    return number;
  }

  private String revocation(String shard) {
    return dataset.path(Dataset.Folder.REVOKED, shard + REVOKED);
  }

  /** Returns a test of whether a shard is revoked. */
  static Predicate<String> revoked(Dataset dataset) throws IOException {
    Set<String> marks = dataset.names(Dataset.Folder.REVOKED);
    return shard -> marks.contains(shard + REVOKED);
  }

  /** Stops this run if another has taken over. */
  public void requireOwn() throws IOException {
    if (!latest().run.equals(run)) {
      throw takenOver();
    }
  }

  /**
   * Publishes a new shard whose receipt is stored, and returns whether it was the first attempt.
   */
  boolean publish(Draft draft, String shard) throws IOException {
    requireOwn();
    boolean first = draft.publish();
    if (dataset.storage().stat(revocation(shard)).isPresent()) {
      dataset.storage().delete(dataset.path(Dataset.Folder.DATA, shard));
      throw takenOver();
    }
    return first;
  }

  private JobException takenOver() {
    return new JobException(
        "another run has started to write to "
            + dataset.root()
            + ", so this one stopped. Its rows so far stay; if it had other videos, run it again"
            + " once that run has ended");
  }
}
