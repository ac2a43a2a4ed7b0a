package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.DatasetCard;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.plan.PlanTotals.Sum;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The checks between planning and writing. Before they pass, no row of the dataset has changed. */
public final class Preflight {
  /** An estimate can be this many times too high, and must not stop a job that would fit. */
  private static final int GUESS_SLACK = 4;

  private Preflight() {}

  /**
   * Returns the turn in which a run is to write, before it reads what is written. While an earlier
   * run may still be adding to that, it takes the turn now; else only once it is admitted.
   */
  static long takeOverIfUnfinished(JobSpec job) throws IOException {
    if (job.dryRun()) {
      return 0;
    }
    Dataset dataset = job.dataset();
    // A runner that starts over must not take the turn back.
    if (totals(dataset, job.run()).isPresent()) {
      job.turns().requireOwn();
    }
    Turns.Turn last = job.turns().latest();
    if (last.run().equals(job.run())) {
      return job.turns().takeOver(last);
    }
    Optional<String> finished =
        dataset.descriptor().map(Descriptor::lastRun).map(Descriptor.LastRun::name);
    // Another run may have been admitted while the input was read.
    OutputCheck.requireSameSettings(job, job.labels(note -> {}));
    boolean atRest = last.number() == 0 || finished.equals(Optional.of(last.run()));
    return atRest ? last.number() + 1 : job.turns().takeOver(last);
  }

  /**
   * Tells the user the plan and opens the dataset. Returns false if nothing is to follow: in a dry
   * run, and in one that changes nothing, which ends here.
   */
  public static boolean admit(JobSpec job, PlanTotals totals, Reporter reporter)
      throws IOException {
    boolean drops = totals.get(Sum.TO_DECODE) > 0 && !job.settings().curation().rules().isEmpty();
    reporter.note(PlanText.of(totals) + (drops ? "\n--keep may drop any of those clips" : ""));
    reporter.count(Reporter.Count.VIDEOS_TO_DECODE, totals.get(Sum.TO_DECODE));
    reporter.count(Reporter.Count.ROWS_PLANNED, totals.get(Sum.ROWS));
    reporter.count(Reporter.Count.BYTES_PLANNED, totals.get(Sum.BYTES));
    reporter.count(Reporter.Count.WORK_PLANNED, totals.get(Sum.COST));
    Pruning.refuseIfUnsafe(job, totals);
    List<AddedColumn> added = totals.setup().replaces() ? AddedColumn.of(job.dataset()) : List.of();
    if (!added.isEmpty()) {
      reporter.note(
          "The added columns (%s) will have values only for the clips whose frames and sound stay the same"
              .formatted(added.stream().map(AddedColumn::name).collect(joining(", "))));
    }
    if (job.dryRun()) {
      totals.setup().failIfStoppedEarly();
      return false;
    }
    Optional<PlanTotals> earlierTry = totals(job.dataset(), job.run());
    Optional<Descriptor.Counts> unchanged =
        earlierTry.orElse(totals).get(Sum.CHANGED) == 0 && !job.retryFailed()
            ? job.ledger().countsIfCurrent()
            : Optional.empty();
    // Once a first try has been let in, the shards in the folder are its own.
    if (earlierTry.isEmpty() && unchanged.isEmpty()) {
      open(job, totals);
    } else if (earlierTry.isEmpty()) {
      job.turns().take(totals.setup().turn());
    }
    job.turns().requireOwn();
    DatasetCard.update(job.dataset(), job.format());

    PlanTotals first =
        job.dataset().storeFirst(totalsPath(job.dataset(), job.run()), totals, PlanTotals.class);
    if (!first.setup().equals(totals.setup())) {
      throw new JobException(
          "the input changed while the job ran; run it again, and it will go on from what is"
              + " written");
    }
    RowLists.update(job, totals, reporter);
    if (unchanged.isPresent()) {
      Descriptor.LastRun last =
          first.asLastRun(job.run(), first.failed() - first.stale(), first.stale());
      job.ledger().finish(unchanged.get(), last, reporter);
      job.judge(first.setup(), last);
    }
    return unchanged.isEmpty();
  }

  private static void open(JobSpec job, PlanTotals totals) throws IOException {
    Dataset dataset = job.dataset();
    RunSetup setup = totals.setup();
    if (setup.replaces()) {
      Overwrite.refuseIfDoomed(job, totals);
    }
    // This loads the native libraries, which may fail, and so comes before anything is removed.
    Descriptor descriptor = describe(job, setup.replaces());
    requireRoom(
        dataset,
        totals.get(Sum.BYTES)
            - totals.get(Sum.GUESSED_BYTES)
            + totals.get(Sum.GUESSED_BYTES) / GUESS_SLACK
            - totals.get(Sum.REPLACING_BYTES),
        setup.replaces());
    job.turns().take(setup.turn());
    // Only the run that goes on with an interrupted overwrite keeps its mark.
    if (setup.replaces() || !job.overwrite()) {
      Overwrite.unmark(dataset);
    }
    if (setup.replaces()) {
      Overwrite.removeEarlierRuns(job);
    }
    job.turns().requireOwn();
    dataset.write(descriptor);
    if (setup.replaces()) {
      Overwrite.mark(job, requireNonNull(setup.overwrite()));
    }
  }

  private static Descriptor describe(JobSpec job, boolean replaces) throws IOException {
    Optional<Descriptor> earlier = replaces ? Optional.empty() : job.dataset().descriptor();
    Set<String> prefixes = new TreeSet<>(Set.of(job.input().idPrefix()));
    earlier.map(Descriptor::idPrefixes).ifPresent(prefixes::addAll);
    prefixes.remove("");
    Set<Map<String, String>> textColumns = new LinkedHashSet<>(List.of(job.input().textColumns()));
    earlier.map(Descriptor::textColumns).ifPresent(textColumns::addAll);
    textColumns.remove(Map.of());
    return new Descriptor(
        Descriptor.FORMAT_VERSION,
        job.dataset().id().orElse(job.run()),
        false,
        job.describe(),
        job.labels(note -> {}).numbers(),
        List.copyOf(prefixes),
        List.copyOf(textColumns),
        versions(job),
        null,
        null);
  }

  /** Returns the totals of a run that has been let in. */
  public static Optional<PlanTotals> totals(Dataset dataset, String run) throws IOException {
    Optional<FileInfo> file = dataset.storage().stat(totalsPath(dataset, run));
    return file.isEmpty()
        ? Optional.empty()
        : Optional.of(dataset.storage().read(file.get(), PlanTotals.class));
  }

  private static String totalsPath(Dataset dataset, String run) {
    return dataset.path(Dataset.Folder.RUNS, run + ".json");
  }

  private static Map<String, String> versions(JobSpec job) {
    Map<String, String> versions = new LinkedHashMap<>(Map.of("framemill", Version.CURRENT));
    versions.putAll(job.settings().decoderChain().versions());
    versions.put("java", System.getProperty("java.version"));
    return versions;
  }

  private static void requireRoom(Dataset dataset, long bytes, boolean replaces)
      throws IOException {
    if (!Locations.isLocal(dataset.root())) {
      return;
    }
    Path existing =
        Stream.iterate(LocalPaths.path(dataset.root()), Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElseThrow();
    long freed =
        replaces ? dataset.list(Dataset.Folder.DATA).stream().mapToLong(FileInfo::size).sum() : 0;
    long free = Files.getFileStore(existing).getUsableSpace() + freed;
    if (bytes > free) {
      throw new UsageException(
          "--output: the rows need "
              + Words.bytes(bytes)
              + ", but "
              + dataset.root()
              + " has "
              + Words.bytes(free)
              + " free; make room, or use --limit or --encoding=jpeg");
    }
  }
}
