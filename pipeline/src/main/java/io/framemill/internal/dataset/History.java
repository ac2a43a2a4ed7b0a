package io.framemill.internal.dataset;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.framemill.internal.clip.ClipCoverage;
import io.framemill.internal.clip.ClipSet;
import io.framemill.internal.clip.DecodeReport;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.input.VideoRequest;
import io.framemill.spi.Reason;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all runs together learnt of one video. Success outranks failure; a later failure, an
 * earlier.
 */
public final class History {
  private final List<Outcome> outcomes;
  private final List<Outcome> written;
  private final List<Outcome> dropped;
  private final ClipSet done;

  public History(List<Outcome> unordered) {
    this(unordered, piece -> false);
  }

  private History(List<Outcome> unordered, Predicate<Outcome> outdated) {
    String pruned =
        unordered.stream()
            .filter(outcome -> outcome.kind() == Outcome.Kind.PRUNED)
            .map(Outcome::run)
            .max(String::compareTo)
            .orElse("");
    // Rows count for as long as they are there, since pruning may be killed.
    outcomes =
        unordered.stream()
            .filter(
                outcome ->
                    outcome.run().compareTo(pruned) >= 0 || outcome.kind() == Outcome.Kind.WRITTEN)
            .sorted(
                comparing(Outcome::run)
                    .thenComparing(Outcome::kind)
                    .thenComparing(outcome -> String.valueOf(outcome.shard())))
            .toList();
    written = of(Outcome.Kind.WRITTEN).toList();
    dropped =
        of(Outcome.Kind.DROPPED)
            .filter(drop -> outcomes.stream().noneMatch(later -> later.outdates(drop)))
            .filter(outdated.negate())
            .toList();
    done = union(settled());
  }

  /** Returns this history without some of the pieces that were dropped whole. */
  public History withoutDropped(Predicate<Outcome> outdated) {
    return dropped.stream().noneMatch(outdated)
        ? this
        : new History(outcomes, piece -> !dropped.contains(piece) || outdated.test(piece));
  }

  /** Returns the outcomes whose clips need no more work, those that have rows first. */
  private Stream<Outcome> settled() {
    return Stream.concat(written.stream(), dropped.stream());
  }

  public boolean hasSettledClips() {
    return done.size() > 0;
  }

  /** Returns the clips of the pieces that were dropped whole. */
  public ClipSet droppedPieces() {
    return union(dropped.stream());
  }

  private Stream<Outcome> of(Outcome.Kind... kinds) {
    return outcomes.stream().filter(outcome -> List.of(kinds).contains(outcome.kind()));
  }

  private static ClipSet union(Stream<Outcome> outcomes) {
    return outcomes
        .map(outcome -> requireNonNullElse(outcome.clips(), ClipSet.NONE))
        .reduce(ClipSet.NONE, ClipSet::plus);
  }

  private static Optional<Outcome> last(Stream<Outcome> outcomes) {
    return outcomes.reduce((earlier, later) -> later);
  }

  /** Returns the outcomes that wrote rows. */
  public List<Outcome> written() {
    return written;
  }

  /**
   * Returns the latest fingerprint that fits its settled clips; without any, that of its failure.
   */
  public Fingerprint fingerprint() {
    return (hasSettledClips() ? lastSighting() : standingFailures().stream().findFirst())
        .map(Outcome::fingerprint)
        .orElse(Fingerprint.NONE);
  }

  private Optional<Outcome> lastSighting() {
    return last(of(Outcome.Kind.WRITTEN, Outcome.Kind.DROPPED, Outcome.Kind.FRESH));
  }

  /** Returns where the file that its clips were made from was last seen. */
  public String source() {
    return lastSighting().orElse(outcomes.get(outcomes.size() - 1)).source();
  }

  /**
   * Returns whether the files of some settled clips have new versions, and may have an edit that
   * their fingerprint misses.
   */
  public boolean mayHideEdit(Outcome clips, Fingerprint now) {
    return !"".equals(requireNonNull(clips.estimate()).checksum())
        && Stream.concat(
                Stream.of(clips),
                of(Outcome.Kind.FRESH).filter(mark -> mark.run().compareTo(clips.run()) > 0))
            .noneMatch(seen -> seen.fingerprint().versions().equals(now.versions()));
  }

  public boolean mayHideEdit(Fingerprint now) {
    return settled().anyMatch(clips -> mayHideEdit(clips, now));
  }

  /**
   * Returns whether the ledger has a line for it. Without rows it has none once it is pruned, nor
   * if it stands for a folder that can be listed again.
   *
   * @param listed whether the run's input has it
   */
  public boolean hasLine(boolean listed) {
    Outcome last = outcomes.get(outcomes.size() - 1);
    return !written.isEmpty()
        || (last.kind() != Outcome.Kind.PRUNED
            && (listed || !VideoRequest.standsForUnread(last.videoId())));
  }

  public boolean isComplete() {
    return settled()
        .findFirst()
        .map(Outcome::report)
        .filter(report -> done.size() >= report.clipCount())
        .isPresent();
  }

  /** Returns whether {@code --keep} left it no clip. */
  public boolean isAllDropped() {
    return written.isEmpty() && isComplete();
  }

  public boolean isStale() {
    return staleMark().isPresent();
  }

  /** Returns a mark that still holds: one of the last run that marked, about rows older than it. */
  private Optional<Outcome> staleMark() {
    List<Outcome> marks =
        of(
                Outcome.Kind.STALE,
                Outcome.Kind.FRESH,
                Outcome.Kind.TEXT_CHANGED,
                Outcome.Kind.FRAMES_CHANGED)
            .toList();
    return marks.stream()
        .filter(
            mark ->
                mark.kind() != Outcome.Kind.FRESH
                    && mark.run().equals(marks.get(marks.size() - 1).run()))
        .filter(mark -> written.stream().anyMatch(rows -> isAbout(mark, rows)))
        .findFirst();
  }

  private static boolean isAbout(Outcome mark, Outcome rows) {
    return rows.run().compareTo(mark.run()) < 0
        && (mark.shard() == null || mark.shard().equals(rows.shard()));
  }

  private String whyStale(Outcome mark) {
    if (of(Outcome.Kind.PRUNED).anyMatch(prune -> prune.run().equals(mark.run()))) {
      return mark.source() + ": a run ended before it had removed all its rows; pass --prune again";
    }
    String moved =
        mark.source().equals(source())
            ? ""
            : ". They came from "
                + source()
                + "; if that is another video, keep both with --idPrefix";
    return Stream.concat(
            Stream.of(mark),
            of(Outcome.Kind.FAILED).filter(failure -> failure.run().equals(mark.run())))
        .map(Outcome::message)
        .filter(Objects::nonNull)
        .findFirst()
        .map(cause -> cause + ". Its earlier rows stay")
        .orElse(
            mark.source()
                + ": it or its manifest rows changed after its rows were written, or an upgrade"
                + " reads them otherwise; pass --refresh to bring its rows up to date"
                + moved);
  }

  /** Returns whether a run had something to say of this video. */
  public boolean wasSeenBy(String run) {
    return outcomes.stream().anyMatch(outcome -> outcome.run().equals(run));
  }

  /**
   * Returns the failures of the last run that tried, unless their clips have since been written.
   */
  public List<Outcome> standingFailures() {
    if (isComplete()) {
      return List.of();
    }
    String run = last(of(Outcome.Kind.PENDING, Outcome.Kind.FAILED)).map(Outcome::run).orElse("");
    ClipSet answered =
        done.plus(union(of(Outcome.Kind.FAILED).filter(outcome -> outcome.run().equals(run))));
    return of(Outcome.Kind.PENDING, Outcome.Kind.FAILED)
        .filter(outcome -> outcome.run().equals(run))
        .filter(
            outcome ->
                outcome.clips() == null
                    || outcome
                            .clips()
                            .minus(outcome.kind() == Outcome.Kind.PENDING ? answered : done)
                            .size()
                        > 0)
        .toList();
  }

  /** Returns whether a new outcome would leave the video's line of the ledger as it is. */
  public boolean isRepeatedBy(Outcome outcome) {
    return outcome.kind() == Outcome.Kind.STALE
        ? staleMark()
            .filter(
                mark -> !mark.editsAShard() && Objects.equals(mark.message(), outcome.message()))
            .isPresent()
        : !outcome.willBeRetried()
            && standingFailures().stream()
                .anyMatch(failure -> failure.carriedTo(outcome.run()).equals(outcome));
  }

  /** Returns whether each clip is either settled or among these failures. */
  public boolean isAnsweredBy(List<Outcome> failures) {
    int answered = done.plus(union(failures.stream())).size();
    return isComplete()
        || failures.stream()
            .map(Outcome::estimate)
            .anyMatch(plan -> plan == null || answered >= plan.clips());
  }

  public LedgerLine toLine() {
    Outcome subject = written.stream().findFirst().orElse(outcomes.get(outcomes.size() - 1));
    // A failure that the next run tries again is shown first, so that a line tells whether any is
    // left.
    Optional<Outcome> failure =
        last(standingFailures().stream().sorted(comparing(Outcome::willBeRetried)));
    Reason reason = failure.map(Outcome::reason).orElse(Reason.IO);
    String message =
        failure
            .map(Outcome::message)
            .orElse(
                subject.source()
                    + ": the run ended before it was written, or its shard was removed; run again"
                    + " with it in the input");
    if (isAllDropped()) {
      String cause = subject.source() + ": " + DecodeReport.allDropped(reports());
      return line(subject, LedgerLine.Status.SKIPPED, Reason.DROPPED, cause);
    }
    if (written.isEmpty()) {
      return line(
          subject,
          reason.isSkip() ? LedgerLine.Status.SKIPPED : LedgerLine.Status.FAILED,
          reason,
          message);
    }
    Optional<Outcome> stale = staleMark();
    if (stale.isPresent()) {
      return line(subject, LedgerLine.Status.STALE, null, whyStale(stale.get()));
    }
    return isComplete()
        ? line(subject, LedgerLine.Status.OK, null, null)
        : line(subject, LedgerLine.Status.PARTIAL, reason, message);
  }

  private List<DecodeReport> reports() {
    return settled().map(outcome -> requireNonNull(outcome.report())).toList();
  }

  private LedgerLine line(
      Outcome subject,
      LedgerLine.Status status,
      @Nullable Reason reason,
      @Nullable String message) {
    List<DecodeReport> pieces = reports();
    Optional<DecodeReport> first = pieces.stream().findFirst();
    Optional<ClipCoverage> coverage = first.map(DecodeReport::coverage);
    return new LedgerLine(
        subject.videoId(),
        subject.source(),
        status,
        reason,
        message,
        pieces.isEmpty()
            ? null
            : pieces.stream().map(DecodeReport::decoder).distinct().sorted().collect(joining(",")),
        pieces.stream()
            .map(DecodeReport::fallback)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null),
        pieces.stream().map(DecodeReport::kept).reduce(ClipSet.NONE, ClipSet::plus).size(),
        DecodeReport.droppedCounts(pieces),
        written.stream().map(outcome -> requireNonNull(outcome.shard())).distinct().toList(),
        pieces.stream().flatMap(piece -> piece.warnings().stream()).distinct().toList(),
        first.map(DecodeReport::appearance).orElse(null),
        coverage.map(ClipCoverage::coveredFraction).orElse(null),
        coverage.map(ClipCoverage::maxGap).orElse(null),
        coverage.map(ClipCoverage::numGaps).orElse(null),
        first.map(DecodeReport::cuts).orElse(List.of()));
  }
}
