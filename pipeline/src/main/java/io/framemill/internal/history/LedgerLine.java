package io.framemill.internal.history;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.Words;
import io.framemill.internal.sample.ClipCoverage;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.NumberSet;
import io.framemill.spi.Appearance;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code videos/}: what became of one video.
 *
 * @param clips how many have rows
 * @param dropped how many others there are, by the first rule that they failed
 * @param appearance what an export does to its frames, so that they look like their source
 */
public record LedgerLine(
    String videoId,
    String source,
    Status status,
    @Nullable Reason reason,
    @Nullable String message,
    @Nullable String decoder,
    @Nullable String fallback,
    int clips,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> dropped,
    List<String> shards,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Appearance appearance,
    @Nullable Double coveredFraction,
    @Nullable Integer maxGap,
    @Nullable Integer numGaps,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> cuts) {
  /** Lines leave out what is empty. */
  public LedgerLine {
    dropped = requireNonNullElse(dropped, Map.of());
    cuts = requireNonNullElse(cuts, List.of());
  }

  /** Sums a history up. */
  public static LedgerLine of(History history) {
    Sighting video =
        history.written().stream().findFirst().map(Outcome::sighting).orElse(history.latest());
    Optional<VideoException> empty = history.whyEmpty();
    Optional<String> stale = history.whyStale();
    if (empty.isPresent()) {
      return of(
          history,
          video,
          Status.SKIPPED,
          empty.get().reason(),
          video.source() + ": " + empty.get().getMessage());
    } else if (stale.isPresent()) {
      return of(history, video, Status.STALE, null, stale.get());
    } else if (history.isComplete()) {
      return of(history, video, Status.OK, null, null);
    }
    // One that the next run tries again is shown first, so that a line tells whether any is left.
    Outcome.Failed failure =
        history.standingFailures().stream()
            .sorted(comparing(it -> it.reason().mayPass()))
            .reduce((earlier, later) -> later)
            .orElse(History.unanswered(video, null));
    Status status =
        !history.written().isEmpty()
            ? Status.PARTIAL
            : failure.reason().isSkip() ? Status.SKIPPED : Status.FAILED;
    return of(history, video, status, failure.reason(), failure.message());
  }

  private static LedgerLine of(
      History history,
      Sighting video,
      Status status,
      @Nullable Reason reason,
      @Nullable String message) {
    List<DecodeReport> pieces = history.decoded().map(Outcome.Decoded::report).toList();
    Optional<ClipCoverage> coverage =
        history.decoded().findFirst().map(first -> coverage(first, pieces));
    return new LedgerLine(
        video.videoId(),
        video.source(),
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
        pieces.stream().map(DecodeReport::kept).reduce(NumberSet.NONE, NumberSet::plus).size(),
        DecodeReport.droppedCounts(pieces),
        history.written().stream().map(Outcome.Decoded::shard).distinct().toList(),
        pieces.stream().flatMap(piece -> piece.warnings().stream()).distinct().toList(),
        pieces.stream().findFirst().map(DecodeReport::appearance).orElse(null),
        coverage.map(ClipCoverage::coveredFraction).orElse(null),
        coverage.map(ClipCoverage::maxGap).orElse(null),
        coverage.map(ClipCoverage::numGaps).orElse(null),
        DecodeReport.cutsOf(pieces));
  }

  /** Pieces that saw only sections know only their own clips. Their plan's units are frames. */
  private static ClipCoverage coverage(Outcome.Decoded first, List<DecodeReport> pieces) {
    return requireNonNullElseGet(
        first.report().coverage(),
        () ->
            ClipCoverage.of(
                first.share().plan().units(),
                pieces.stream()
                    .flatMap(piece -> Stream.ofNullable(piece.covered()))
                    .reduce(NumberSet.NONE, NumberSet::plus)));
  }

  /** The words of the {@code status} field. */
  public enum Status {
    OK,
    SKIPPED,
    FAILED,
    STALE,
    PARTIAL;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
