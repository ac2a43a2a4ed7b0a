package io.framemill.internal.clip;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.Reporter;
import io.framemill.spi.Appearance;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a piece was decoded.
 *
 * @param clips the clips that it gave or dropped
 * @param clipCount how many the whole video has
 * @param dropped its clips that are not written, by the first rule that they failed
 * @param cuts the first frame of each later shot, if the sampler looked for those
 * @param fallback why an earlier decoder did not serve, if one did not
 * @param appearance what is left to do to its stored frames for them to look like their source
 */
public record DecodeReport(
    ClipSet clips,
    int clipCount,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ClipSet> dropped,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> cuts,
    long rows,
    String decoder,
    @Nullable String fallback,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Appearance appearance,
    ClipCoverage coverage,
    long framesDecoded,
    long bytesRead)
    implements Serializable {
  /** Receipts leave out what is empty. */
  public DecodeReport {
    dropped = requireNonNullElse(dropped, Map.of());
    cuts = requireNonNullElse(cuts, List.of());
  }

  /** Returns the clips that have rows. */
  public ClipSet kept() {
    return dropped.values().stream().reduce(clips, ClipSet::minus);
  }

  /**
   * Returns how many clips of a video's pieces each rule dropped. A clip counts once, even if a
   * runner that repeated its shard dropped it twice.
   */
  public static Map<String, Integer> droppedCounts(List<DecodeReport> pieces) {
    Map<String, ClipSet> byRule = new HashMap<>();
    for (DecodeReport piece : pieces) {
      piece.dropped.forEach((rule, clips) -> byRule.merge(rule, clips, ClipSet::plus));
    }
    Map<String, Integer> counts = new TreeMap<>();
    byRule.forEach((rule, clips) -> counts.put(rule, clips.size()));
    return counts;
  }

  /** Returns the cause of skipping a video whose pieces kept no clip. */
  public static String allDropped(List<DecodeReport> pieces) {
    return droppedCounts(pieces).entrySet().stream()
        .map(rule -> rule.getValue() + " failed " + rule.getKey())
        .collect(joining(", ", "--keep dropped all of its clips (", ")"));
  }

  public void countInto(Reporter reporter) {
    reporter.count(Reporter.Count.FRAMES_DECODED, framesDecoded);
    reporter.count(Reporter.Count.BYTES_READ, bytesRead);
    reporter.count(Reporter.Count.DECODER_FALLBACKS, fallback == null ? 0 : 1);
    reporter.decodedBy(decoder);
  }
}
