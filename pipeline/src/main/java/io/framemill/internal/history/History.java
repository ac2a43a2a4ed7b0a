package io.framemill.internal.history;

import static java.util.Comparator.comparing;

import io.framemill.internal.history.Outcome.Decoded;
import io.framemill.internal.history.Outcome.Edit;
import io.framemill.internal.history.Outcome.Failed;
import io.framemill.internal.history.Outcome.Fresh;
import io.framemill.internal.history.Outcome.Planned;
import io.framemill.internal.history.Outcome.Pruned;
import io.framemill.internal.history.Outcome.Stale;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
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
  private final List<Decoded> written;

  /** The pieces that gave no row. */
  private final List<Decoded> empty;

  private final NumberSet done;

  public History(List<Outcome> unordered) {
    this(unordered, piece -> false);
  }

  private History(List<Outcome> unordered, Predicate<Decoded> outdated) {
    String pruned =
        unordered.stream()
            .filter(Pruned.class::isInstance)
            .map(Outcome::run)
            .max(String::compareTo)
            .orElse("");
    // Rows count for as long as they are there, since pruning may be killed.
    outcomes =
        unordered.stream()
            .filter(
                outcome ->
                    outcome.run().compareTo(pruned) >= 0
                        || (outcome instanceof Decoded piece && piece.hasRows()))
            .sorted(
                comparing(Outcome::run)
                    .thenComparing(StoredOutcome::kindOf)
                    .thenComparing(outcome -> String.valueOf(StoredOutcome.shardOf(outcome))))
            .toList();
    written = all(Decoded.class).filter(Decoded::hasRows).toList();
    empty =
        all(Decoded.class)
            .filter(piece -> !piece.hasRows() && !outdated.test(piece))
            .filter(piece -> outcomes.stream().noneMatch(later -> outdates(later, piece)))
            .toList();
    done = unitsOf(decoded().map(Decoded::share));
  }

  /**
   * Returns whether an outcome shows that the clips of an earlier one are no longer the video's.
   */
  private static boolean outdates(Outcome later, Decoded earlier) {
    // A stale video keeps all that it had, and a file that was not seen may be as it was.
    if (!later.sighting().isAfter(earlier.sighting())
        || later instanceof Stale
        || later instanceof Edit
        || later.fingerprint().equals(Fingerprint.NONE)) {
      return false;
    }
    Estimate plan = later.stored().estimate();
    return !later.fingerprint().givesSameFrames(earlier.fingerprint())
        || (plan != null && !earlier.share().belongsTo(plan));
  }

  /** Returns this history without some of the pieces that gave no row. */
  public History withoutEmpty(Predicate<Decoded> outdated) {
    return empty.stream().noneMatch(outdated)
        ? this
        : new History(outcomes, piece -> !empty.contains(piece) || outdated.test(piece));
  }

  private <T extends Outcome> Stream<T> all(Class<T> kind) {
    return outcomes.stream().filter(kind::isInstance).map(kind::cast);
  }

  private static NumberSet unitsOf(Stream<Share> shares) {
    return shares.map(Share::units).reduce(NumberSet.NONE, NumberSet::plus);
  }

  private static <T> Optional<T> last(Stream<T> some) {
    return some.reduce((earlier, later) -> later);
  }

  /** Returns the pieces that need no more work, those that have rows first. */
  public Stream<Decoded> decoded() {
    return Stream.concat(written.stream(), empty.stream());
  }

  public List<Decoded> written() {
    return written;
  }

  public List<Decoded> empty() {
    return empty;
  }

  public boolean hasDecodedPieces() {
    return !done.isEmpty();
  }

  /**
   * Returns the latest fingerprint that fits its decoded pieces; without any, that of its failure.
   */
  public Fingerprint fingerprint() {
    return (hasDecodedPieces()
            ? lastSighting()
            : standingFailures().stream().findFirst().map(Failed::sighting))
        .map(Sighting::fingerprint)
        .orElse(Fingerprint.NONE);
  }

  private Optional<Sighting> lastSighting() {
    return last(outcomes.stream()
            .filter(outcome -> outcome instanceof Decoded || outcome instanceof Fresh))
        .map(Outcome::sighting);
  }

  Sighting latest() {
    return outcomes.get(outcomes.size() - 1).sighting();
  }

  /** Returns where the file that its clips were made from was last seen. */
  public String source() {
    return lastSighting().orElse(latest()).source();
  }

  /**
   * Returns whether a piece's files have new versions, and may have an edit that their fingerprint
   * misses.
   */
  public boolean mayHideEdit(Decoded piece, Fingerprint now) {
    return !"".equals(piece.share().plan().checksum())
        && Stream.concat(
                Stream.of(piece),
                all(Fresh.class).filter(mark -> mark.sighting().isAfter(piece.sighting())))
            .noneMatch(known -> known.fingerprint().versions().equals(now.versions()));
  }

  public boolean mayHideEdit(Fingerprint now) {
    return decoded().anyMatch(piece -> mayHideEdit(piece, now));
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
        || (!(last instanceof Pruned) && (listed || !VideoRequest.standsForUnread(last.videoId())));
  }

  public boolean isComplete() {
    return decoded()
        .findFirst()
        .filter(piece -> done.size() >= piece.share().plan().units())
        .isPresent();
  }

  /** Returns why it has no row, if all of it was decoded without giving one. */
  public Optional<VideoException> whyEmpty() {
    return written.isEmpty() && isComplete()
        ? Optional.of(DecodeReport.whyEmpty(decoded().map(Decoded::report).toList()))
        : Optional.empty();
  }

  public boolean isStale() {
    return staleMark().isPresent();
  }

  /** Returns a mark that still holds: one of the last run that marked, about rows older than it. */
  private Optional<Outcome> staleMark() {
    List<Outcome> marks =
        outcomes.stream()
            .filter(
                outcome ->
                    outcome instanceof Stale || outcome instanceof Fresh || outcome instanceof Edit)
            .toList();
    return marks.stream()
        .filter(
            mark ->
                !(mark instanceof Fresh) && mark.run().equals(marks.get(marks.size() - 1).run()))
        .filter(mark -> written.stream().anyMatch(rows -> isAbout(mark, rows)))
        .findFirst();
  }

  private static boolean isAbout(Outcome mark, Decoded rows) {
    return mark.sighting().isAfter(rows.sighting())
        && (!(mark instanceof Edit edit) || edit.shard().equals(rows.shard()));
  }

  Optional<String> whyStale() {
    return staleMark().map(this::whyStale);
  }

  private String whyStale(Outcome mark) {
    String source = mark.sighting().source();
    if (all(Pruned.class).anyMatch(prune -> prune.run().equals(mark.run()))) {
      return source + ": a run ended before it had removed all its rows; pass --prune again";
    }
    String moved =
        source.equals(source())
            ? ""
            : ". They came from "
                + source()
                + "; if that is another video, keep both with --idPrefix";
    return Optional.ofNullable(mark instanceof Stale stale ? stale.message() : null)
        .or(
            () ->
                all(Failed.class)
                    .filter(failure -> failure.run().equals(mark.run()))
                    .map(Failed::message)
                    .findFirst())
        .map(
            cause ->
                cause
                    + (isHalfRefreshed()
                        ? ". Only some of its rows are new; pass --refresh again"
                        : ". Its earlier rows stay"))
        .orElse(
            source
                + ": it or its manifest rows changed after its rows were written, or an upgrade"
                + " reads them otherwise; pass --refresh to bring its rows up to date"
                + moved);
  }

  private boolean isHalfRefreshed() {
    return !written.stream()
        .map(Outcome::fingerprint)
        .allMatch(written.get(0).fingerprint()::givesSameFrames);
  }

  /** Returns whether a run had something to say of this video. */
  public boolean wasSeenBy(String run) {
    return outcomes.stream().anyMatch(outcome -> outcome.run().equals(run));
  }

  /**
   * Returns the failures of the last run that tried, unless their pieces have since been decoded. A
   * piece that it planned and never answered is among them.
   */
  public List<Failed> standingFailures() {
    if (isComplete()) {
      return List.of();
    }
    String run =
        last(outcomes.stream()
                .filter(outcome -> outcome instanceof Planned || outcome instanceof Failed))
            .map(Outcome::run)
            .orElse("");
    List<Failed> failed = all(Failed.class).filter(failure -> failure.run().equals(run)).toList();
    NumberSet answered = done.plus(unitsOf(sharesOf(failed)));
    return Stream.concat(
            all(Planned.class)
                .filter(
                    piece ->
                        piece.run().equals(run) && !piece.share().units().minus(answered).isEmpty())
                .map(piece -> unanswered(piece.sighting(), piece.share())),
            failed.stream()
                .filter(
                    failure ->
                        failure.share() == null || !failure.share().units().minus(done).isEmpty()))
        .toList();
  }

  static Failed unanswered(Sighting sighting, @Nullable Share share) {
    return new Failed(
        sighting,
        null,
        share,
        Reason.IO,
        sighting.source()
            + ": the run ended before it was written, or its shard was removed; run again with it"
            + " in the input");
  }

  private static Stream<Share> sharesOf(List<Failed> failures) {
    return failures.stream().flatMap(failure -> Stream.ofNullable(failure.share()));
  }

  /** Returns whether a new outcome would leave the video's line of the ledger as it is. */
  public boolean isRepeatedBy(Outcome outcome) {
    if (outcome instanceof Stale again) {
      return staleMark()
          .filter(
              mark ->
                  mark instanceof Stale stale && Objects.equals(stale.message(), again.message()))
          .isPresent();
    }
    return outcome instanceof Failed again
        && !again.reason().mayPass()
        && standingFailures().stream()
            .anyMatch(failure -> failure.carriedTo(again.run()).equals(again));
  }

  /** Returns whether each piece is either decoded or among these failures. */
  public boolean isAnsweredBy(List<Failed> failures) {
    int answered = done.plus(unitsOf(sharesOf(failures))).size();
    return isComplete()
        || failures.stream()
            .anyMatch(
                failure -> failure.share() == null || answered >= failure.share().plan().units());
  }
}
