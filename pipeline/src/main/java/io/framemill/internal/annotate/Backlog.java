package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnTally;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a job's columns have, and what they still lack.
 *
 * @param orders those of the shards that need work
 * @param clips how many the job is about
 * @param leftOut says which others {@code --keep} and deletions leave out
 * @param isCutShort whether {@code --limit} leaves any out
 */
public record Backlog(
    List<Order> orders,
    long clips,
    Map<String, ColumnTally> tallies,
    Optional<String> leftOut,
    boolean isCutShort) {
  private static final int BATCHES_A_CORE = 16;
  private static final int MOST_CLIPS_A_BATCH = 256;

  /** A batch holds the ids of all its shards' clips. */
  private static final int MOST_SHARDS_A_BATCH = 32;

  /**
   * The work on one shard.
   *
   * @param first how many of its chosen clips are within {@code --limit}
   * @param clips how many of those lack something
   */
  public record Order(ShardLine shard, long first, long clips) {}

  private record Look(Order order, long chosen, Map<String, Long> leftOut) {}

  /**
   * Reads a job's column files.
   *
   * @param isNew tells a column that is to be started afresh
   */
  static Backlog of(AnnotateJob job, Predicate<AddedColumn> isNew) throws IOException {
    Map<String, ColumnTally> tallies = new LinkedHashMap<>();
    job.makers()
        .forEach(
            maker ->
                maker.columns().forEach(column -> tallies.put(column.name(), new ColumnTally())));
    List<Order> shards = new ArrayList<>();
    boolean isCutShort = addWithinLimit(job, shards);
    List<Look> looks =
        Parallel.map(
            shards,
            shard -> {
              Selection.Chosen chosen = job.selection().in(shard.shard, shard.first);
              Set<String> finished = null;
              for (Maker maker : job.makers()) {
                List<Map<String, ColumnEntry>> columns = new ArrayList<>();
                for (AddedColumn column : maker.columns()) {
                  Map<String, ColumnEntry> entries =
                      isNew.test(column) ? new HashMap<>() : column.entries(shard.shard);
                  entries.keySet().removeIf(id -> !chosen.has(id));
                  entries.values().forEach(requireNonNull(tallies.get(column.name()))::add);
                  columns.add(entries);
                }
                Set<String> settled = Maker.settled(columns, job.options().retryFailed());
                settled.retainAll(requireNonNullElse(finished, settled));
                finished = settled;
              }
              return new Look(
                  new Order(
                      shard.shard, shard.first, chosen.size() - requireNonNull(finished).size()),
                  chosen.size(),
                  chosen.leftOut());
            });
    return new Backlog(
        looks.stream().map(Look::order).filter(order -> order.clips > 0).toList(),
        looks.stream().mapToLong(Look::chosen).sum(),
        tallies,
        Selection.describe(looks.stream().map(Look::leftOut).toList()),
        isCutShort);
  }

  /** Lists the shards that have the first clips, and returns whether there are more clips. */
  private static boolean addWithinLimit(AnnotateJob job, List<Order> shards) throws IOException {
    long left = job.options().limit();
    for (ShardLine shard : job.clips().shardList()) {
      long chosen = left == Long.MAX_VALUE ? 0 : job.selection().in(shard).size();
      if (left > 0) {
        shards.add(new Order(shard, left, 0));
      }
      left -= chosen;
      if (left < 0) {
        return true;
      }
    }
    return false;
  }

  long clipsToDo() {
    return orders.stream().mapToLong(Order::clips).sum();
  }

  /** Has workers do the orders, and returns the problems that they met. */
  List<String> workOff(
      AnnotateJob job, Annotation.Workers workers, int cores, int leastClips, Reporter reporter)
      throws IOException {
    reporter.count(Reporter.Count.CLIPS_TO_ANNOTATE, clipsToDo());
    job.board().post(batches(cores, leastClips));
    workers.run(job);
    new Turns(job.dataset(), job.run()).requireOwn();
    List<String> problems = job.board().clear();
    job.dataset().discardDrafts(reporter);
    return problems;
  }

  /**
   * Packs the orders into batches, each for one thread.
   *
   * @param leastClips so many keep a server busy, however small the shards are
   */
  private List<List<Order>> batches(int cores, int leastClips) {
    long target =
        Math.max(
            leastClips,
            Math.min(MOST_CLIPS_A_BATCH, clipsToDo() / ((long) BATCHES_A_CORE * cores)));
    List<List<Order>> batches = new ArrayList<>();
    long clips = target;
    for (Order order : orders) {
      if (clips >= target || batches.get(batches.size() - 1).size() == MOST_SHARDS_A_BATCH) {
        batches.add(new ArrayList<>());
        clips = 0;
      }
      batches.get(batches.size() - 1).add(order);
      clips += order.clips;
    }
    return batches;
  }
}
