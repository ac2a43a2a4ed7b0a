package io.framemill.internal.run;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.work.Estimate;
import io.framemill.spi.Reason;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What some planned videos come to.
 *
 * @param done those that an earlier run finished
 * @param guessedBytes the part of {@code bytes} that is an estimate
 * @param rejected by reason, or "stale", those that will give no rows
 * @param example the message of one of those, a failure before a skip; or empty
 */
public record Totals(
    Census census,
    long videos,
    long done,
    long toDecode,
    long clips,
    long rows,
    long bytes,
    long guessedBytes,
    long cost,
    Map<String, Long> rejected,
    String example)
    implements Serializable {

  static Totals none(Census census) {
    return new Totals(census, 0, 0, 0, 0, 0, 0, 0, 0, Map.of(), "");
  }

  static Totals of(Census census, Planner.Decision decision) {
    if (decision.todo() != null) {
      Estimate share = decision.todo().share();
      return new Totals(
          census,
          1,
          0,
          1,
          share.clips(),
          share.rows(),
          share.bytes(),
          share.exact() ? 0 : share.bytes(),
          share.cost(),
          Map.of(),
          "");
    }
    Optional<Outcome> rejection =
        decision.outcomes().stream()
            .filter(outcome -> outcome.kind() != Outcome.Kind.FRESH)
            .findFirst();
    return new Totals(
        census,
        1,
        rejection.isEmpty() ? 1 : 0,
        0,
        0,
        0,
        0,
        0,
        0,
        rejection
            .map(outcome -> Map.of(Objects.toString(outcome.reason(), "stale"), 1L))
            .orElse(Map.of()),
        rejection.map(Outcome::message).orElse(""));
  }

  Totals plus(Totals other) {
    Map<String, Long> both = new TreeMap<>(rejected);
    other.rejected.forEach((reason, count) -> both.merge(reason, count, Long::sum));
    return new Totals(
        census,
        videos + other.videos,
        done + other.done,
        toDecode + other.toDecode,
        clips + other.clips,
        rows + other.rows,
        bytes + other.bytes,
        guessedBytes + other.guessedBytes,
        cost + other.cost,
        both,
        failed() > 0 || other.example.isEmpty() ? example : other.example);
  }

  /**
   * Returns how many videos are known to give no rows, other than those that are only too short.
   */
  long failed() {
    return rejected.values().stream().mapToLong(count -> count).sum()
        - rejected.getOrDefault(Reason.TOO_SHORT.toString(), 0L);
  }

  /** Returns the line that is printed before decoding starts. */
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
    return text.toString();
  }
}
