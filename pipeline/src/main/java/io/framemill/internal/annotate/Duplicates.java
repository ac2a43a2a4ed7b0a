package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.ColumnTally;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.settings.KeepRule;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * The command's side of {@code --duplicates}. Clips get a signature once, as they would a measure.
 * The search is then done anew, since any new clip may change it.
 */
public final class Duplicates {
  /** Has workers do a search, and waits for them. */
  @FunctionalInterface
  public interface Searchers {
    void run(CopySearch search) throws IOException;
  }

  private static final String NOTHING_MARKED =
      "No clip has been marked; the signatures so far stay";

  private final OpenDataset open;
  private final AddedColumn column;
  private final AnnotateJob own;
  private final Optional<AnnotateJob> other;

  /** Refuses what does not fit the datasets. It writes nothing. */
  public Duplicates(
      OpenDataset open,
      Optional<Dataset> against,
      List<KeepRule> rules,
      AnnotateJob.Options options,
      boolean onCluster)
      throws IOException {
    this.open = open;
    Dataset dataset = open.dataset;
    ColumnInfo info =
        against.map(it -> ColumnInfo.leakedFrom(it.root())).orElse(ColumnInfo.DUPLICATE);
    if (rules.stream().anyMatch(rule -> rule.measure().equals(info.name()))) {
      throw new UsageException(
          "--keep cannot choose by %s while that is made anew; leave that rule out"
              .formatted(info.name()));
    }
    other =
        against.isEmpty()
            ? Optional.empty()
            : Optional.of(signingOther(against.get(), options, onCluster));
    column = open.targets.choose(info);
    own =
        signing(
            Selection.of(dataset, open.targets.present(), rules, false),
            signaturesOf(dataset),
            options,
            onCluster);
  }

  private static AddedColumn signaturesOf(Dataset dataset) {
    return AddedColumn.at(dataset, Dataset.Folder.SIGNATURES, SignatureWork.COLUMN);
  }

  /** The other dataset is only read, so what it lacks is kept in this one. */
  private AnnotateJob signingOther(Dataset against, AnnotateJob.Options options, boolean onCluster)
      throws IOException {
    if (open.dataset.isOwnFolder(against.root())) {
      throw new UsageException(
          "--against names the dataset itself; leave it out to find the copies within it");
    }
    against.complete();
    List<ShardLine> shards = against.shardList();
    if (shards.isEmpty()) {
      throw new UsageException(
          "--against: %s has no clip; name another dataset".formatted(against.root()));
    }
    String folder =
        open.dataset.path(Dataset.Folder.OTHERS_SIGNATURES, Hashes.hex(against.id().orElseThrow()));
    return signing(
        Selection.of(against, AddedColumn.whole(against, shards), List.of(), false),
        new AddedColumn(open.dataset, folder, SignatureWork.COLUMN),
        options,
        onCluster);
  }

  private AnnotateJob signing(
      Selection clips, AddedColumn signatures, AnnotateJob.Options options, boolean onCluster)
      throws IOException {
    Descriptor descriptor = clips.dataset().complete();
    Maker signer =
        new Maker(
            Maker.Kind.SIGNER,
            Spec.parse(descriptor.settings().getOrDefault("resize", "none")),
            List.of(signatures));
    return new AnnotateJob(
        open.turns.run(),
        open.dataset,
        descriptor.tensor(),
        null,
        List.of(signer),
        clips,
        List.of(),
        options,
        onCluster);
  }

  private static CopySearch.Side sideOf(AnnotateJob job) {
    return new CopySearch.Side(job.selection(), job.makers().get(0).columns().get(0));
  }

  private static Backlog backlog(AnnotateJob job) throws IOException {
    boolean isNew = !sideOf(job).signatures().exists();
    return Backlog.of(job, any -> isNew);
  }

  /** Says what there is to do, and refuses a search among no clips. */
  public void plan(Reporter reporter) throws IOException {
    Backlog before = backlog(own);
    if (before.clips() == 0) {
      throw new JobException(
          "%s has no clip to compare. %s"
              .formatted(open.dataset.root(), before.leftOut().orElse(""))
              .strip());
    }
    reporter.note(
        "Plan: %s, for %s%s"
            .formatted(
                Words.count(before.clips(), "clip"),
                column.name(),
                before.clipsToDo() == before.clips()
                    ? ""
                    : "; "
                        + Words.count(before.clips() - before.clipsToDo(), "clip")
                        + " already read"));
    before.leftOut().ifPresent(reporter::note);
  }

  /** Makes the column anew. An older one stays until that is whole. */
  public void run(Annotation.Workers workers, Searchers searchers, int cores, Reporter reporter)
      throws IOException {
    open.takeTurn();
    for (AnnotateJob job : Stream.concat(Stream.of(own), other.stream()).toList()) {
      sign(job, workers, cores, reporter);
    }

    open.targets.create();
    searchers.run(CopySearch.post(own.board(), column, sideOf(own), other.map(Duplicates::sideOf)));
    open.turns.requireOwn();
    own.board().clear();
    String summary = summary();
    open.targets.replaceOld(open.turns);
    reporter.note(summary);
    if (other.isPresent()) {
      warnOfOtherCuts(other.get().clips(), reporter);
    }
  }

  private void sign(AnnotateJob job, Annotation.Workers workers, int cores, Reporter reporter)
      throws IOException {
    AddedColumn signatures = sideOf(job).signatures();
    if (!signatures.exists()) {
      signatures.create();
    }
    if (!job.clips().equals(open.dataset)) {
      signatures.follow(job.clips().shardList(), signaturesOf(job.clips()));
    }
    Backlog backlog = backlog(job);
    if (backlog.clipsToDo() > 0) {
      Noticeboard.requireNone(backlog.workOff(job, workers, cores, 1, reporter), NOTHING_MARKED);
      backlog = backlog(job);
    }
    ColumnTally tally = requireNonNull(backlog.tallies().get(signatures.name()));
    if (tally.values() < backlog.clips()) {
      reporter.note(
          String.join("\n", tally.lines("Read of " + job.clips().root(), backlog.clips())));
    }
    tally.requireFewFailures(
        column.name(), backlog.clips(), job.options().maxFailedFraction(), NOTHING_MARKED);
  }

  /** Other spans or crops of the same footage are no copies, and 0 would read as free of leaks. */
  private void warnOfOtherCuts(Dataset against, Reporter reporter) throws IOException {
    Map<String, String> theirs = against.complete().settings();
    String differing =
        Stream.of("sampler", "resize")
            .filter(flag -> !Objects.equals(theirs.get(flag), open.descriptor.settings().get(flag)))
            .map(flag -> "--" + flag)
            .collect(joining(" and "));
    if (!differing.isEmpty()) {
      reporter.note(
          "Warning: %s has another %s, so footage that the two sets share may be missed. For a sure answer, run the job of %s on that set's videos, and compare with the result"
              .formatted(against.root(), differing, open.dataset.root()));
    }
  }

  private String summary() throws IOException {
    LongAdder clips = new LongAdder();
    Map<String, Long> copies = new ConcurrentHashMap<>();
    Parallel.forEach(
        column.files(),
        file -> {
          for (ColumnEntry entry : column.entries(file)) {
            clips.increment();
            Optional.ofNullable(entry.copyOf())
                .ifPresent(original -> copies.merge(original, 1L, Long::sum));
          }
        });
    String counts =
        String.format(
            Locale.ROOT,
            "%s: %,d of %s",
            column.name(),
            copies.values().stream().mapToLong(count -> count).sum(),
            Words.count(clips.sum(), "clip"));
    return copies.isEmpty()
        ? counts
        : "%s, which copy %s%s; --keep='%s<1' leaves them out"
            .formatted(
                counts,
                Words.count(copies.size(), "clip"),
                other.map(job -> " of " + job.clips().root()).orElse(""),
                column.name());
  }
}
