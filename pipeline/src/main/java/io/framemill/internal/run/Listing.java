package io.framemill.internal.run;

import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Committed;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.input.Entry;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.storage.Item;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings each video's manifest rows together with what earlier runs learnt of it. */
public final class Listing {
  private static final int RECORDS_A_BUNDLE = 50;

  /** A manifest row or an earlier outcome, on its way to its video's bucket. */
  public record Clue(Census census, @Nullable Entry entry, @Nullable Outcome outcome)
      implements Serializable {}

  /** Some plans and receipts to read. */
  public record Records(Census census, List<Item> files) implements Serializable {}

  /** A video that this run was given. */
  public record Video(Entry entry, List<Outcome> history) implements Serializable {}

  /** The videos of one bucket. */
  public record Batch(Census census, int bucket, List<Video> videos) implements Serializable {}

  private Listing() {}

  public static void listInput(JobSpec job, Census census, Route<Clue> clues) throws IOException {
    InputSpec input =
        census.stoppedEarly() ? job.input().limitedTo(Census.FIRST_VIDEOS) : job.input();
    Inputs.read(
        input,
        note -> {},
        entry -> clues.send(census.bucketOf(entry.id()), new Clue(census, entry, null)));
  }

  public static void listRecords(JobSpec job, Census census, Route<Records> bundles)
      throws IOException {
    if (census.replaces()) {
      return;
    }
    // A runner that starts over must come to the same plans, so this run's own work is left out.
    List<Item> earlier =
        Committed.in(job.dataset()).records().stream()
            .filter(file -> !file.name().startsWith(job.run()))
            .toList();
    inBundles(earlier, (key, files) -> bundles.send(key, new Records(census, files)));
  }

  static void inBundles(List<Item> files, Route<List<Item>> bundles) {
    for (int from = 0; from < files.size(); from += RECORDS_A_BUNDLE) {
      bundles.send(
          from / RECORDS_A_BUNDLE,
          List.copyOf(files.subList(from, Math.min(files.size(), from + RECORDS_A_BUNDLE))));
    }
  }

  public static void readRecords(JobSpec job, Records records, Route<Clue> clues)
      throws IOException {
    readOutcomes(
        job.dataset(),
        records.files,
        outcome ->
            clues.send(
                records.census.bucketOf(outcome.videoId()),
                new Clue(records.census, null, outcome)));
  }

  static void readOutcomes(Dataset dataset, List<Item> files, Consumer<Outcome> outcomes)
      throws IOException {
    for (Item file : files) {
      dataset.storage().read(file, Receipt.class).outcomes().forEach(outcomes);
    }
  }

  /** Returns a bucket's videos; none if it has only the history of videos that are not listed. */
  public static Optional<Batch> merge(JobSpec job, int bucket, Iterable<Clue> clues) {
    Map<String, List<Entry>> rows = new TreeMap<>();
    Map<String, List<Outcome>> histories = new HashMap<>();
    Census census = null;
    // One pass, because some runners can give a group only once.
    for (Clue clue : clues) {
      census = clue.census;
      if (clue.entry != null) {
        rows.computeIfAbsent(clue.entry.id(), id -> new ArrayList<>()).add(clue.entry);
      } else if (clue.outcome != null) {
        histories
            .computeIfAbsent(clue.outcome.videoId(), id -> new ArrayList<>())
            .add(clue.outcome);
      }
    }
    List<Video> videos =
        rows.entrySet().stream()
            .map(
                video ->
                    new Video(
                        Entry.merge(video.getValue(), job.input().input()),
                        histories.getOrDefault(video.getKey(), List.of())))
            .toList();
    return census == null || videos.isEmpty()
        ? Optional.empty()
        : Optional.of(new Batch(census, bucket, videos));
  }
}
