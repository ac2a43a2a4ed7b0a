package io.framemill.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.framemill.internal.Words;
import io.framemill.internal.clip.Estimate;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.clip.Savings;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.LedgerLine;
import io.framemill.internal.dataset.Outcome;
import io.framemill.spi.Reason;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What some planned videos come to.
 *
 * @param changed those whose line of the ledger this run may change
 * @param done those that an earlier run finished
 * @param guessed those of {@code toDecode} whose clips are estimated from their length
 * @param guessedBytes the part of {@code bytes} that is an estimate
 * @param rejected by reason, or "stale", those that will give no rows
 * @param example the message of one of those, a failure before a skip; or empty
 */
public record PlanTotals(
    @JsonProperty("census") InputSummary summary,
    long videos,
    long changed,
    long done,
    long toDecode,
    long guessed,
    long clips,
    long rows,
    long bytes,
    long guessedBytes,
    long cost,
    Map<String, Long> rejected,
    String example,
    Savings savings,
    Repeats repeats,
    Refreshes refreshes,
    Unlisted unlisted)
    implements Serializable {

  private static final String STALE = LedgerLine.Status.STALE.toString();

  /** The totals that earlier releases stored lack these parts. */
  public PlanTotals {
    savings = requireNonNullElse(savings, Savings.NONE);
    repeats = requireNonNullElse(repeats, Repeats.NONE);
    refreshes = requireNonNullElse(refreshes, Refreshes.NONE);
    unlisted = requireNonNullElse(unlisted, Unlisted.NONE);
  }

  /**
   * Returns the totals of one video.
   *
   * @param repeats whether another video has the same pixels
   */
  static PlanTotals of(
      InputSummary summary, TrackedVideo planned, History before, boolean repeats) {
    Optional<Estimate> work = planned.pieces().reduce(Piece::plus).map(Piece::share);
    Refreshes refreshes = Refreshes.of(planned);
    Unlisted unlisted = Unlisted.none(PruneEvidence.ofListed(planned.request(), before));
    long copying = planned.outcomes().stream().mapToLong(Outcome::copyCost).sum();
    if (work.isPresent()) {
      Estimate share = work.get();
      return new PlanTotals(
          summary,
          1,
          1,
          0,
          1,
          share.guessedClips() == null ? 0 : 1,
          requireNonNullElse(share.guessedClips(), share.clips()),
          share.rows(),
          share.bytes(),
          share.exact() ? 0 : share.bytes(),
          share.cost() + copying,
          Map.of(),
          "",
          requireNonNullElse(share.savings(), Savings.NONE),
          repeats ? new Repeats(1, share.bytes()) : Repeats.NONE,
          refreshes,
          unlisted);
    }
    long changed = planned.outcomes().stream().allMatch(before::isRepeatedBy) ? 0 : 1;
    Optional<Outcome> rejection =
        planned.outcomes().stream()
            .filter(outcome -> outcome.kind() != Outcome.Kind.FRESH && !outcome.editsAShard())
            .findFirst();
    Map<String, Long> rejected =
        rejection
            .map(outcome -> Map.of(Objects.toString(outcome.reason(), STALE), 1L))
            .orElse(before.isAllDropped() ? Map.of(Reason.DROPPED.toString(), 1L) : Map.of());
    return new PlanTotals(
        summary,
        1,
        changed,
        rejected.isEmpty() && refreshes.equals(Refreshes.NONE) ? 1 : 0,
        0,
        0,
        0,
        0,
        0,
        0,
        copying,
        rejected,
        rejection.map(Outcome::message).orElse(""),
        Savings.NONE,
        Repeats.NONE,
        refreshes,
        unlisted);
  }

  /** Returns the plan of a run whose videos are those of a dataset, as they were. */
  static PlanTotals unchanged(InputSummary summary, Descriptor.Counts counts) {
    Map<String, Long> rejected = new TreeMap<>();
    counts.reasons().forEach((reason, group) -> rejected.put(reason, group.videos()));
    long done = counts.statuses().getOrDefault(LedgerLine.Status.OK.toString(), 0L);
    return withoutWork(summary, counts.videos(), 0, done, rejected, Unlisted.NONE);
  }

  /** Returns the totals of videos that are not in the input. */
  static PlanTotals of(InputSummary summary, Unlisted unlisted) {
    return withoutWork(
        summary, 0, unlisted.pruned() ? unlisted.videos() : 0, 0, Map.of(), unlisted);
  }

  private static PlanTotals withoutWork(
      InputSummary summary,
      long videos,
      long changed,
      long done,
      Map<String, Long> rejected,
      Unlisted unlisted) {
    return new PlanTotals(
        summary,
        videos,
        changed,
        done,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        rejected,
        "",
        Savings.NONE,
        Repeats.NONE,
        Refreshes.NONE,
        unlisted);
  }

  /** Returns how the run ended, given how many of its videos failed or are stale by then. */
  public Descriptor.LastRun asLastRun(String run, long failed, long stale) {
    return new Descriptor.LastRun(
        run, videos, failed, stale, unlisted.kept(), unlisted.pruned() ? unlisted.videos() : 0);
  }

  long stale() {
    return rejected.getOrDefault(STALE, 0L);
  }

  public PlanTotals plus(PlanTotals other) {
    Map<String, Long> both = new TreeMap<>(rejected);
    other.rejected.forEach((reason, count) -> both.merge(reason, count, Long::sum));
    return new PlanTotals(
        summary,
        videos + other.videos,
        changed + other.changed,
        done + other.done,
        toDecode + other.toDecode,
        guessed + other.guessed,
        clips + other.clips,
        rows + other.rows,
        bytes + other.bytes,
        guessedBytes + other.guessedBytes,
        cost + other.cost,
        both,
        failed() > 0 || other.example.isEmpty() ? example : other.example,
        savings.plus(other.savings),
        repeats.plus(other.repeats),
        refreshes.plus(other.refreshes),
        unlisted.plus(other.unlisted));
  }

  /** Returns how many videos are known to give no rows, other than those that are skipped. */
  long failed() {
    return rejected.values().stream().mapToLong(count -> count).sum()
        - Arrays.stream(Reason.values())
            .filter(Reason::isSkip)
            .mapToLong(skip -> rejected.getOrDefault(skip.toString(), 0L))
            .sum();
  }

  /** Returns the lines that are printed before decoding starts. */
  public String describe() {
    StringBuilder text =
        new StringBuilder(
            "Plan: " + Words.count(toDecode, "video") + ", " + (guessedBytes > 0 ? "about " : ""));
    text.append(Words.count(clips, "clip"))
        .append(", ")
        .append(Words.count(rows, "row"))
        .append(", ")
        .append(Words.bytes(bytes));
    if (done > 0) {
      text.append("; ").append(Words.count(done, "video")).append(" already written");
    }
    if (!rejected.isEmpty()) {
      text.append("; left out: ")
          .append(
              rejected.entrySet().stream()
                  .map(reason -> reason.getValue() + " " + reason.getKey())
                  .collect(joining(", ")));
    }
    if (guessed > 0) {
      text.append("\nThat is an estimate from the videos' lengths; their frames will decide");
    }
    refreshes.describe().ifPresent(line -> text.append('\n').append(line));
    unlisted.describe().ifPresent(line -> text.append('\n').append(line));
    savings.ofTolerance().ifPresent(line -> text.append('\n').append(line));
    repeats.warning(bytes).ifPresent(line -> text.append('\n').append(line));
    savings.adviceFor(cost).forEach(line -> text.append('\n').append(line));
    return text.toString();
  }
}
