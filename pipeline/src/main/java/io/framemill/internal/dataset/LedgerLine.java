package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.Words;
import io.framemill.spi.Appearance;
import io.framemill.spi.Reason;
import java.util.List;
import java.util.Map;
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
