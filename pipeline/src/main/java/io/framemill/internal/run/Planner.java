package io.framemill.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.Entry;
import io.framemill.internal.work.ClipSet;
import io.framemill.internal.work.Estimate;
import io.framemill.internal.work.PlanTask;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides, for each video, which clips are still to be written. */
public final class Planner {
  /** Clips to write. */
  record Todo(String fingerprint, Estimate plan, ClipSet clips) implements Serializable {
    Estimate share() {
      return plan.shareOf(clips.size());
    }
  }

  /** What to record of a video, and what to decode of it. */
  record Decision(Entry entry, List<Outcome> outcomes, @Nullable Todo todo)
      implements Serializable {}

  /** The decisions on one batch. */
  public record Decided(int group, List<Decision> decisions, Totals totals)
      implements Serializable {}

  private final JobSpec job;
  private final Supervisor supervisor;
  private final Reporter reporter;

  private Planner(JobSpec job, Supervisor supervisor, Reporter reporter) {
    this.job = job;
    this.supervisor = supervisor;
    this.reporter = reporter;
  }

  public static Decided plan(JobSpec job, Listing.Batch batch, Reporter reporter)
      throws IOException {
    // With --gpu, only the decode step's workers are sure to have one.
    if (job.gpu() == null && !job.dryRun()) {
      job.settings().decoderChain().requireOneUsable();
    }
    List<Decision> decisions = new ArrayList<>();
    Attempt.run(
        job,
        "plan-" + batch.bucket(),
        supervisor -> {
          Planner planner = new Planner(job, supervisor, reporter);
          for (Listing.Video video : batch.videos()) {
            Decision decision = planner.decide(video.entry(), new History(video.history()));
            decisions.add(decision);
            reporter.count(Reporter.Count.VIDEOS_PLANNED, 1);
            decision.outcomes.stream()
                .map(Outcome::reason)
                .filter(Objects::nonNull)
                .limit(1)
                .forEach(reporter::failure);
          }
        });
    Totals totals =
        decisions.stream()
            .map(decision -> Totals.of(batch.census(), decision))
            .reduce(Totals.none(batch.census()), Totals::plus);
    return new Decided(batch.bucket() % batch.census().groups(), decisions, totals);
  }

  private Decision decide(Entry entry, History history) throws IOException {
    List<Outcome> standing = history.standingFailures();
    List<Outcome> lasting =
        standing.stream().filter(failure -> !failure.mayPass() && !job.retryFailed()).toList();
    boolean settled = history.isAnsweredBy(lasting);
    String known =
        history
            .firstWritten()
            .or(() -> standing.stream().findFirst())
            .map(Outcome::fingerprint)
            .orElse(null);
    Look look =
        lookTwiceIfNeedBe(new PlanTask(entry, job.settings(), job.format(), known, settled));
    Function<Outcome.Kind, Outcome> outcome =
        kind -> Outcome.of(kind, job.run(), entry, look.fingerprint);

    if (history.firstWritten().filter(look::differsFrom).isPresent()) {
      return new Decision(entry, List.of(outcome.apply(Outcome.Kind.STALE)), null);
    }
    List<Outcome> outcomes = new ArrayList<>();
    if (history.isStale()) {
      outcomes.add(
          outcome.apply(look.fingerprint.isEmpty() ? Outcome.Kind.STALE : Outcome.Kind.FRESH));
    }
    if (look.failure != null) {
      if (!history.isComplete()) {
        outcomes.add(
            outcome
                .apply(Outcome.Kind.FAILED)
                .failed(entry, look.failure.reason(), String.valueOf(look.failure.getMessage())));
      }
      return new Decision(entry, outcomes, null);
    }
    ClipSet clips =
        look.plan == null
            ? ClipSet.NONE
            : ClipSet.first(look.plan.clips()).minus(history.writtenClips());
    for (Outcome failure : look.fingerprint.equals(known) ? lasting : List.<Outcome>of()) {
      outcomes.add(failure.carriedTo(job.run()));
      clips = clips.minus(requireNonNullElse(failure.clips(), clips));
    }
    return new Decision(
        entry,
        outcomes,
        look.plan == null || clips.size() == 0
            ? null
            : new Todo(look.fingerprint, look.plan, clips));
  }

  /** A video as it is now. The fingerprint is empty if its files could not be looked at. */
  private record Look(
      String fingerprint, @Nullable Estimate plan, @Nullable VideoException failure) {
    boolean differsFrom(Outcome written) {
      if (fingerprint.isEmpty()) {
        return failure != null && failure.reason() == Reason.MISSING;
      }
      return !fingerprint.equals(written.fingerprint())
          || (plan != null && !plan.digest().equals(requireNonNull(written.estimate()).digest()));
    }
  }

  /** A child process may die of what an earlier video did to it. */
  private Look lookTwiceIfNeedBe(PlanTask task) throws IOException {
    Look look = look(task);
    return look.failure != null && look.failure.reason() == Reason.CRASHED ? look(task) : look;
  }

  private Look look(PlanTask task) throws IOException {
    StringBuilder fingerprint = new StringBuilder();
    try {
      PlanTask.Planned planned = supervisor.run(task, fingerprint::append);
      reporter.count(Reporter.Count.BYTES_READ, planned.bytesRead());
      return new Look(fingerprint.toString(), planned.estimate(), null);
    } catch (VideoException e) {
      return new Look(fingerprint.toString(), null, e);
    }
  }
}
