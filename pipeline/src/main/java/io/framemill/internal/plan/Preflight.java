package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.DatasetCard;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The checks between planning and writing. Before they pass, a run has changed nothing in the
 * dataset.
 */
public final class Preflight {
  /** An estimate can be this many times too high, and must not stop a job that would fit. */
  private static final int GUESS_SLACK = 4;

  private Preflight() {}

  /**
   * Refuses an output that this job cannot add to, and returns the labels that it read for that.
   *
   * @param repeatsWork whether the runner may make several attempts at a step
   */
  public static LabelMap checkOutput(JobSpec job, boolean repeatsWork, Consumer<String> notes)
      throws IOException {
    LabelMap labels = LabelMap.read(job.input(), notes);
    checkSettings(job, labels);
    checkStore(job, repeatsWork, notes);
    return labels;
  }

  private static void checkSettings(JobSpec job, LabelMap labels) throws IOException {
    Optional<Descriptor> existing = job.dataset().descriptor().filter(any -> !job.overwrite());
    if (existing.isEmpty()) {
      if (!job.overwrite()
          && !(job.dataset().list(Dataset.Folder.DATA).isEmpty()
              && job.dataset().list(Dataset.Folder.PLANS).isEmpty())) {
        throw new UsageException(
            "--output: "
                + job.dataset().root()
                + " has the remains of a dataset, but no dataset.json; pass --overwrite, or choose"
                + " another folder");
      }
      return;
    }
    Optional<String> difference = existing.get().difference(job.describe(), labels.numbers());
    if (difference.isPresent()) {
      throw new UsageException(
          job.dataset().root()
              + " was made with other settings: "
              + difference.get()
              + ". Choose another --output, or pass --overwrite");
    }
  }

  /**
   * Finds out whether the first of two attempts to write a file wins. A runner that makes one
   * attempt does not depend on it; on any other, two plans for the same videos could double rows.
   */
  private static void checkStore(JobSpec job, boolean repeatsWork, Consumer<String> notes)
      throws IOException {
    Dataset dataset = job.dataset();
    if (job.dryRun() || dataset.storage().keepsExisting(dataset.path(Dataset.Folder.SCRATCH))) {
      return;
    }
    String finding = "the server of " + dataset.root() + " ignores If-None-Match, so ";
    if (repeatsWork) {
      throw new UsageException(
          "--output: "
              + finding
              + "a runner that repeats work could double rows; upgrade the server, or use the"
              + " DirectRunner");
    }
    notes.accept(
        "Warning: " + finding + "only the DirectRunner, which repeats no work, may write there");
  }

  /**
   * Tells the user the plan and opens the dataset. Returns false if nothing is to follow: in a dry
   * run, and in one that changes nothing, which ends here.
   */
  public static boolean admit(JobSpec job, PlanTotals totals, Reporter reporter)
      throws IOException {
    boolean drops = totals.toDecode() > 0 && !job.settings().curation().rules().isEmpty();
    reporter.note(totals.describe() + (drops ? "\n--keep may drop any of those clips" : ""));
    reporter.count(Reporter.Count.VIDEOS_TO_DECODE, totals.toDecode());
    reporter.count(Reporter.Count.ROWS_PLANNED, totals.rows());
    reporter.count(Reporter.Count.BYTES_PLANNED, totals.bytes());
    reporter.count(Reporter.Count.WORK_PLANNED, totals.cost());
    if (job.dryRun()) {
      totals.summary().failIfStoppedEarly();
      return false;
    }
    Optional<PlanTotals> earlierTry = totals(job.dataset(), job.run());
    Optional<Descriptor.Counts> unchanged =
        earlierTry.orElse(totals).changed() == 0 && !job.retryFailed()
            ? job.ledger().countsIfCurrent()
            : Optional.empty();
    // Once a first try has been let in, the shards in the folder are its own.
    if (earlierTry.isEmpty() && unchanged.isEmpty()) {
      open(job, totals);
    }
    DatasetCard.update(job.dataset(), job.format());
    PlanTotals first =
        job.dataset().settle(totalsPath(job.dataset(), job.run()), totals, PlanTotals.class);
    if (!first.summary().dealsLike(totals.summary())) {
      throw new JobException(
          "the input changed while the job ran; run it again, and it will go on from what is"
              + " written");
    }
    if (unchanged.isPresent()) {
      job.dataset().discardDrafts(reporter);
      job.ledger().finish(unchanged.get(), first.asLastRun(job.run()));
      job.judge(first.summary(), first.asLastRun(job.run()));
    }
    return unchanged.isEmpty();
  }

  /**
   * Returns the plan without any planning, if the last run had this very input and left nothing to
   * try again.
   */
  public static Optional<PlanTotals> repeatOfLastRun(JobSpec job, InputSummary input)
      throws IOException {
    InputDigest digest = input.digest();
    if (digest == null || job.overwrite() || job.retryFailed() || input.stoppedEarly()) {
      return Optional.empty();
    }
    Descriptor.Counts counts = job.ledger().countsIfCurrent().orElse(null);
    Descriptor.LastRun last = job.dataset().descriptor().map(Descriptor::lastRun).orElse(null);
    if (counts == null
        || last == null
        || counts.videos() != last.videos()
        || counts.videosWith(Reason.TIMEOUT) > 0) {
      return Optional.empty();
    }
    // A file that was away only while the last run planned it has the same digest, but another
    // verdict.
    if (last.stale() > 0 || counts.videosWith(Reason.MISSING) != digest.absent()) {
      return Optional.empty();
    }
    try {
      return totals(job.dataset(), last.name())
          .filter(
              earlier ->
                  digest.equals(earlier.summary().digest()) && !earlier.summary().stoppedEarly())
          .map(earlier -> PlanTotals.unchanged(input, counts));
    } catch (IOException e) {
      // Planning needs nothing of that file.
      return Optional.empty();
    }
  }

  private static void open(JobSpec job, PlanTotals totals) throws IOException {
    Dataset dataset = job.dataset();
    InputSummary summary = totals.summary();
    if (summary.replaces()) {
      Overwrite.refuseIfDoomed(job, totals);
    }
    // This loads the native libraries, which may fail, and so comes before anything is removed.
    Descriptor descriptor =
        new Descriptor(
            Descriptor.FORMAT_VERSION,
            false,
            job.describe(),
            LabelMap.read(job.input(), note -> {}).numbers(),
            versions(job),
            null,
            null);
    requireRoom(
        dataset,
        totals.bytes()
            - totals.guessedBytes()
            + totals.guessedBytes() / GUESS_SLACK
            - totals.refreshes().bytes(),
        summary.replaces());
    // Only the run that goes on with an interrupted overwrite keeps its mark.
    if (summary.replaces() || !job.overwrite()) {
      Overwrite.unmark(dataset);
    }
    if (summary.replaces()) {
      Overwrite.removeEarlierRuns(job);
    }
    dataset.write(descriptor);

    if (summary.replaces()) {
      Overwrite.mark(job, requireNonNull(summary.overwrite()));
    }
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
