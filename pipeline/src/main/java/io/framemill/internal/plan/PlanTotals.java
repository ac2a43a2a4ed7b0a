package io.framemill.internal.plan;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.history.History;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.sample.Share;
import io.framemill.internal.sample.Survey;
import io.framemill.spi.Reason;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What some planned videos come to.
 *
 * @param rejected by reason, or "stale", those that will give no rows
 * @param example the message of one of those, a failure before a skip; or empty
 * @param costByAdvice for each piece of a decoder's advice, the work that it applies to
 */
public record PlanTotals(
    RunSetup setup,
    Map<Sum, Long> sums,
    Map<String, Long> rejected,
    String example,
    Map<String, Long> costByAdvice,
    Unlisted unlisted)
    implements Serializable {
  /** What is added up over the videos. */
  public enum Sum {
    VIDEOS,
    /** Those whose line of the ledger this run may change. */
    CHANGED,
    /** Those that an earlier run finished. */
    DONE,
    TO_DECODE,
    /** Those to decode whose clips are estimated from their length. */
    GUESSED,
    /** Those that {@code --refresh} gives only new text. */
    NEW_TEXT,
    NEW_FRAMES,
    /** Those whose pixels are another video's too. */
    REPEATED,
    CLIPS,
    ROWS,
    BYTES,
    GUESSED_BYTES,
    /** The bytes that take old rows' place, and so need no room. */
    REPLACING_BYTES,
    REPEATED_BYTES,
    COST,
    /** Those decoded under {@code --tolerance}. */
    PICTURES,
    /** Those that would be decoded without it. */
    EXACT_PICTURES
  }

  private static final String STALE = LedgerLine.Status.STALE.toString();

  /**
   * Returns the totals of one video.
   *
   * @param repeats whether another video has the same pixels
   */
  static PlanTotals of(
      RunSetup setup, VideoPlan video, Optional<Survey> survey, History before, boolean repeats) {
    Map<Sum, Long> sums = new EnumMap<>(Map.of(Sum.VIDEOS, 1L));
    Unlisted unlisted = Unlisted.none(PruneEvidence.ofListed(video.request(), before));
    boolean newFrames = video.edits().anyMatch(edit -> edit.change() == Outcome.Edit.Change.FRAMES);
    boolean edited = video.edits().findAny().isPresent();
    sums.put(newFrames ? Sum.NEW_FRAMES : Sum.NEW_TEXT, oneIf(edited));
    sums.put(Sum.COST, video.edits().mapToLong(Outcome.Edit::cost).sum());
    Optional<Share> work = video.work();
    sums.put(
        Sum.CHANGED,
        oneIf(work.isPresent() || !video.outcomes().stream().allMatch(before::isRepeatedBy)));
    if (work.isPresent()) {
      Survey opened = survey.orElseThrow();
      addWork(sums, work.get(), opened, repeats);
      sums.put(
          Sum.REPLACING_BYTES,
          video.inPlace().values().stream().mapToLong(piece -> piece.share().bytes()).sum());
      Map<String, Long> advice =
          opened.speedAdvice() == null ? Map.of() : Map.of(opened.speedAdvice(), work.get().cost());
      return new PlanTotals(setup, sums, Map.of(), "", advice, unlisted);
    }
    Optional<Map.Entry<String, String>> rejection = rejection(video, before);
    sums.put(Sum.DONE, oneIf(rejection.isEmpty() && !edited));
    return new PlanTotals(
        setup,
        sums,
        rejection.map(it -> Map.of(it.getKey(), 1L)).orElse(Map.of()),
        rejection.map(Map.Entry::getValue).orElse(""),
        Map.of(),
        unlisted);
  }

  private static void addWork(Map<Sum, Long> sums, Share work, Survey survey, boolean repeats) {
    sums.put(Sum.TO_DECODE, 1L);
    sums.put(Sum.GUESSED, oneIf(work.plan().guessedClips() != null));
    sums.put(Sum.CLIPS, work.clips());
    sums.put(Sum.ROWS, work.rows());
    sums.put(Sum.BYTES, work.bytes());
    sums.put(Sum.GUESSED_BYTES, work.plan().exact() ? 0 : work.bytes());
    sums.put(Sum.REPEATED, oneIf(repeats));
    sums.put(Sum.REPEATED_BYTES, repeats ? work.bytes() : 0);
    sums.put(Sum.PICTURES, survey.pictures());
    sums.put(Sum.EXACT_PICTURES, survey.exactPictures());
    sums.merge(Sum.COST, work.cost(), Long::sum);
  }

  /** Returns the word and the message for a video that will give no rows. */
  private static Optional<Map.Entry<String, String>> rejection(VideoPlan video, History before) {
    for (Outcome outcome : video.outcomes()) {
      if (outcome instanceof Outcome.Failed failed) {
        return Optional.of(Map.entry(failed.reason().toString(), failed.message()));
      } else if (outcome instanceof Outcome.Stale stale) {
        return Optional.of(Map.entry(STALE, requireNonNullElse(stale.message(), "")));
      }
    }
    return before.whyEmpty().map(why -> Map.entry(why.reason().toString(), ""));
  }

  private static long oneIf(boolean counts) {
    return counts ? 1 : 0;
  }

  /** Returns the totals of videos that are not in the input. */
  static PlanTotals of(RunSetup setup, Unlisted unlisted) {
    return new PlanTotals(
        setup,
        Map.of(Sum.CHANGED, unlisted.pruned() ? unlisted.videos() : 0),
        Map.of(),
        "",
        Map.of(),
        unlisted);
  }

  long get(Sum sum) {
    return sums.getOrDefault(sum, 0L);
  }

  public PlanTotals plus(PlanTotals other) {
    return new PlanTotals(
        setup,
        added(sums, other.sums),
        added(rejected, other.rejected),
        failed() > 0 || other.example.isEmpty() ? example : other.example,
        added(costByAdvice, other.costByAdvice),
        unlisted.plus(other.unlisted));
  }

  private static <K extends Comparable<K>> Map<K, Long> added(
      Map<K, Long> one, Map<K, Long> other) {
    Map<K, Long> both = new TreeMap<>(one);
    other.forEach((key, count) -> both.merge(key, count, Long::sum));
    return both;
  }

  long stale() {
    return rejected.getOrDefault(STALE, 0L);
  }

  /** Returns how many videos are known to give no rows, other than those that are skipped. */
  long failed() {
    return rejected.values().stream().mapToLong(count -> count).sum()
        - Arrays.stream(Reason.values())
            .filter(Reason::isSkip)
            .mapToLong(skip -> rejected.getOrDefault(skip.toString(), 0L))
            .sum();
  }

  /** Returns how the run ended, given how many of its videos failed or are stale by then. */
  public Descriptor.LastRun asLastRun(String run, long failed, long stale) {
    return new Descriptor.LastRun(
        run,
        get(Sum.VIDEOS),
        failed,
        stale,
        unlisted.kept(),
        unlisted.pruned() ? unlisted.videos() : 0);
  }
}
