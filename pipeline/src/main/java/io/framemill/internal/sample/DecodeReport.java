package io.framemill.internal.sample;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.Reporter;
import io.framemill.spi.Appearance;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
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
 * @param dropped its clips that are not written, by the first rule that they failed
 * @param cuts the first frame of each later shot, if the sampler looked for those
 * @param fallback why an earlier decoder did not serve, if one did not
 * @param appearance what is left to do to its stored frames for them to look like their source
 * @param coverage that of all the video's clips; null if it saw only sections of the video
 * @param covered in that case, the frames that its own clips cover
 */
public record DecodeReport(
    NumberSet clips,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, NumberSet> dropped,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> cuts,
    long rows,
    String decoder,
    @Nullable String fallback,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Appearance appearance,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ClipCoverage coverage,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable NumberSet covered,
    long framesDecoded,
    long bytesRead)
    implements Serializable {
  /** Receipts leave out what is empty. */
  public DecodeReport {
    dropped = requireNonNullElse(dropped, Map.of());
    cuts = requireNonNullElse(cuts, List.of());
  }

  /** Returns the clips that have rows. */
  public NumberSet kept() {
    return dropped.values().stream().reduce(clips, NumberSet::minus);
  }

  /**
   * Returns how many clips of a video's pieces each rule dropped. A clip counts once, even if a
   * runner that repeated its shard dropped it twice.
   */
  public static Map<String, Integer> droppedCounts(List<DecodeReport> pieces) {
    Map<String, NumberSet> byRule = new HashMap<>();
    for (DecodeReport piece : pieces) {
      piece.dropped.forEach((rule, clips) -> byRule.merge(rule, clips, NumberSet::plus));
    }
    Map<String, Integer> counts = new TreeMap<>();
    byRule.forEach((rule, clips) -> counts.put(rule, clips.size()));
    return counts;
  }

  /** Returns why a video is skipped whose pieces gave no row. */
  public static VideoException whyEmpty(List<DecodeReport> pieces) {
    Map<String, Integer> dropped = droppedCounts(pieces);
    return dropped.isEmpty()
        ? new VideoException(
            Reason.TOO_SHORT,
            "each of its "
                + (cutsOf(pieces).size() + 1)
                + " shots is too short for a clip; ask for fewer frames")
        : new VideoException(
            Reason.DROPPED,
            dropped.entrySet().stream()
                .map(rule -> rule.getValue() + " failed " + rule.getKey())
                .collect(joining(", ", "--keep dropped all of its clips (", ")")));
  }

  public static List<Integer> cutsOf(List<DecodeReport> pieces) {
    return pieces.stream().flatMap(piece -> piece.cuts.stream()).distinct().sorted().toList();
  }

  public void countInto(Reporter reporter) {
    reporter.count(Reporter.Count.FRAMES_DECODED, framesDecoded);
    reporter.count(Reporter.Count.BYTES_READ, bytesRead);
    reporter.count(Reporter.Count.DECODER_FALLBACKS, fallback == null ? 0 : 1);
    reporter.decodedBy(decoder);
  }
}
