package io.framemill.internal.columns;

import static java.util.Comparator.comparingLong;

import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.spi.Reason;
import io.framemill.spi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How many clips have a value in a column, and why others have none. */
public final class ColumnTally {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  /** A server may word each of its refusals differently. */
  private static final int MAX_CAUSES = 20;

  private static final int MAX_TEXTS = 20;

  private record Cause(Reason reason, long clips, String example) {}

  private final Map<String, Cause> causes = new TreeMap<>();
  private final List<String> texts = new ArrayList<>();
  private long values;
  private long failed;
  private boolean hasStanding;

  public synchronized void add(ColumnEntry entry) {
    if (entry.failure() == null) {
      values++;
      if (entry.value() instanceof Value.Text text && texts.size() < MAX_TEXTS) {
        texts.add("  " + (entry.id() + ": " + text.text()).replaceAll("\\p{Cntrl}+", " "));
      }
      return;
    }
    failed++;
    hasStanding |= !entry.failure().mayPass();
    String wording =
        entry.failure() + NUMBER.matcher(String.valueOf(entry.message())).replaceAll("N");
    causes.merge(
        causes.size() < MAX_CAUSES || causes.containsKey(wording)
            ? wording
            : entry.failure().toString(),
        new Cause(entry.failure(), 1, entry.id() + ": " + entry.message()),
        (known, more) -> new Cause(known.reason, known.clips + 1, known.example));
  }

  public synchronized long values() {
    return values;
  }

  public synchronized long failed() {
    return failed;
  }

  /** Returns some of its values that are text, a line each. */
  public synchronized List<String> someTexts() {
    return List.copyOf(texts);
  }

  /**
   * Fails a job if too many of its clips did.
   *
   * @param consequence a sentence on what becomes of the column
   */
  public synchronized void requireFewFailures(
      String name, long clips, double mostFraction, String consequence) {
    if (failed > mostFraction * clips) {
      throw new JobException(
          "%s of %s failed for %s, which is above --maxFailedFraction=%s; %s tries them again. %s"
              .formatted(
                  failed,
                  Words.count(clips, "clip"),
                  name,
                  Words.number(mostFraction),
                  hasStanding ? "--retryFailed" : "the same command",
                  consequence));
    }
  }

  /** Returns a line for the column, and one for each cause of failure. */
  public synchronized List<String> lines(String name, long clips) {
    String counts =
        String.format(
            Locale.ROOT,
            "%s: %,d of %s%s",
            name,
            values,
            Words.count(clips, "clip"),
            failed == 0 ? "" : String.format(Locale.ROOT, ", %,d failed", failed));
    return Stream.concat(
            Stream.of(counts),
            causes.values().stream()
                .sorted(comparingLong(cause -> -cause.clips))
                .map(
                    cause ->
                        String.format(
                            Locale.ROOT,
                            "  %-17s %6d  such as %s",
                            cause.reason,
                            cause.clips,
                            cause.example)))
        .toList();
  }
}
