package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.ColumnTally;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.settings.Curation;
import io.framemill.internal.settings.KeepRule;
import io.framemill.spi.Captioner;
import io.framemill.spi.Extractor;
import io.framemill.spi.Field;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The command's side of a job that measures or captions: all that comes before and after its
 * workers.
 */
public final class Annotation {
  /**
   * What is to be made.
   *
   * @param pluginJars with those of the files that the specs name
   */
  public record Wanted(
      List<Spec> measures,
      @Nullable Spec captioner,
      List<KeepRule> rules,
      List<String> pluginJars) {}

  /** Has workers do the job's {@linkplain Noticeboard#batches batches}, and waits for them. */
  @FunctionalInterface
  public interface Workers {
    void run(AnnotateJob job) throws IOException;
  }

  private final OpenDataset open;
  private final AnnotateJob job;
  private final @Nullable PluginInstance<Captioner> captioner;
  private final Backlog before;

  /** Refuses what does not fit the dataset, and finds out what is missing. It writes nothing. */
  public Annotation(OpenDataset open, Wanted wanted, AnnotateJob.Options options, boolean onCluster)
      throws IOException {
    this.open = open;
    Catalog catalog = Catalog.with(wanted.pluginJars);
    List<Maker> makers = new ArrayList<>();
    for (Spec spec : wanted.measures) {
      makers.add(measure(catalog, spec));
    }
    captioner = wanted.captioner == null ? null : Maker.captioner(catalog, wanted.captioner);
    if (captioner != null) {
      makers.add(
          new Maker(
              Maker.Kind.CAPTIONER,
              requireNonNull(wanted.captioner),
              List.of(
                  open.targets.choose(
                      ColumnInfo.of(ColumnInfo.CAPTION, "--captioner=" + captioner.spec())))));
    }
    Selection selection = Selection.of(open.dataset, open.targets.present(), wanted.rules, false);
    job =
        new AnnotateJob(
            open.turns.run(),
            open.dataset,
            open.descriptor.tensor(),
            open.descriptor.sound().orElse(null),
            makers,
            selection,
            wanted.pluginJars,
            options,
            onCluster);
    before = Backlog.of(job, open.targets::isNew);
    if (!wanted.rules.isEmpty()) {
      refuseToLoseCaptions();
    }
  }

  /**
   * A column has one set of settings, so new captions for some clips would cost the others theirs.
   */
  private void refuseToLoseCaptions() throws IOException {
    for (AddedColumn old :
        open.targets.replaced().filter(column -> column.info().isCostly()).toList()) {
      long lost =
          Parallel.map(
                  open.dataset.shardList(),
                  shard -> {
                    Selection.Chosen chosen = job.selection().in(shard);
                    Set<String> deleted =
                        ShardColumns.read(job.selection().columns(), shard).deleted();
                    return old.entries(shard).values().stream()
                        .filter(
                            entry ->
                                entry.value() != null
                                    && !chosen.has(entry.id())
                                    && !deleted.contains(entry.id()))
                        .count();
                  })
              .stream()
              .mapToLong(count -> count)
              .sum();
      if (lost > 0) {
        throw new UsageException(
            "--overwrite would remove the %s of %s that --keep leaves out; loosen --keep, or delete %s first"
                .formatted(old.name(), Words.count(lost, "clip"), old.folder()));
      }
    }
  }

  private Maker measure(Catalog catalog, Spec spec) throws IOException {
    PluginInstance<Extractor<?>> measure =
        new Curation(List.of(spec), List.of()).checked(catalog).get(0);
    if (measure.instance() instanceof SoundExtractor && open.descriptor.sound().isEmpty()) {
      throw new UsageException(
          "--measure: %s needs sound, which %s does not store; give it to the dataset's own job, or make the dataset with --audio"
              .formatted(spec.name(), open.dataset.root()));
    }
    if (measure.instance().needs() == Extractor.Needs.PLAN) {
      throw new UsageException(
          "--measure: %s cannot be told from stored frames; give it to the dataset's own job, with --overwrite"
              .formatted(spec.name()));
    }
    List<AddedColumn> columns = new ArrayList<>();
    for (Field field : measure.instance().fields()) {
      columns.add(open.targets.choose(ColumnInfo.of(field, "--measure=" + measure.spec())));
    }
    return new Maker(Maker.Kind.MEASURE, spec, columns);
  }

  /** Says what there is to do. */
  public void plan(Reporter reporter) {
    String replaced = open.targets.replacements().map(AddedColumn::name).collect(joining(", "));
    long done = before.clips() - before.clipsToDo();
    reporter.note(
        "Plan: %s in %s, for %s"
                .formatted(
                    Words.count(before.clipsToDo(), "clip"),
                    Words.count(before.orders().size(), "shard"),
                    String.join(", ", before.tallies().keySet()))
            + (done == 0 ? "" : "; " + Words.count(done, "clip") + " already tried")
            + (replaced.isEmpty() || before.isCutShort()
                ? ""
                : "; all of the old " + replaced + " goes at the end"));
    before.leftOut().ifPresent(reporter::note);
    open.targets
        .spared()
        .forEach(
            column ->
                reporter.note(
                    "The column %s has these settings already, so its values stay; to make them again, delete %s"
                        .formatted(column.name(), column.folder())));
  }

  /**
   * Refuses a captioner that cannot work. Only call this where the workers are in this process,
   * since others may reach what this one cannot.
   */
  public void tryCaptioner() throws IOException {
    if (captioner != null && before.clipsToDo() > 0) {
      try {
        new CaptionQueue(captioner, 1).close();
      } catch (VideoException | IOException e) {
        throw new JobException("--captioner: " + e.getMessage(), e);
      }
    }
  }

  /**
   * Does what is missing, and reports how the columns then stand.
   *
   * @throws JobException if the job was stopped, or too many clips failed
   */
  public void run(Workers workers, int cores, Reporter reporter) throws IOException {
    Backlog after = before;
    List<String> problems = List.of();
    if (before.clipsToDo() > 0 || open.targets.replacements().findAny().isPresent()) {
      open.startWriting();
    }
    if (before.clipsToDo() > 0) {
      problems =
          before.workOff(
              job,
              workers,
              cores,
              captioner == null ? 1 : 2 * captioner.instance().requests(),
              reporter);
      after = Backlog.of(job, any -> false);
      open.targets.dropIfEmpty();
    }
    for (Map.Entry<String, ColumnTally> column : after.tallies().entrySet()) {
      reporter.note(String.join("\n", column.getValue().lines(column.getKey(), after.clips())));
    }
    judge(after, problems);
    if (job.options().limit() < Long.MAX_VALUE) {
      after.tallies().values().forEach(tally -> tally.someTexts().forEach(reporter::note));
    }
    if (after.isCutShort()) {
      open.targets
          .replacements()
          .forEach(
              column ->
                  reporter.note(
                      "The old "
                          + column.name()
                          + " stays until this command has run without --limit"));
    } else {
      open.targets.replaceOld(open.turns);
    }
  }

  private void judge(Backlog after, List<String> problems) {
    Set<String> replacing = open.targets.replacements().map(AddedColumn::name).collect(toSet());
    String stays =
        replacing.isEmpty()
            ? "The values so far stay"
            : "The old column stays until this command succeeds";
    Noticeboard.requireNone(problems, stays);
    after
        .tallies()
        .forEach(
            (name, tally) -> {
              tally.requireFewFailures(
                  name, after.clips(), job.options().maxFailedFraction(), stays);
              if (tally.values() == 0 && replacing.contains(name)) {
                throw new JobException(
                    "no clip has a new value for " + name + ", so the old column stays");
              }
            });
  }
}
