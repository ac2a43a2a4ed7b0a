package io.framemill.plugins.nvdec;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.Map;

/** What a process's reads on GPUs spend their time on, which shows the side that limits them. */
final class GpuUsage {

  /** What a read is waiting for. */
  enum Wait {
    SESSION("a free session"),
    NEW_DECODER("new decoders"),
    ENGINES("the GPU's engines"),
    FILE("reading files"),
    CORES("the cores"),
    OUTPUT("writing rows");
    private final String words;

    Wait(String words) {
      this.words = words;
    }
  }

  /** Times one read. One thread uses it at a time. */
  final class Clock {
    private Wait current = Wait.SESSION;
    private long since = System.nanoTime();

    /** Ends the current wait, and starts the next. */
    void waitFor(Wait next) {
      long now = System.nanoTime();
      add(current, now - since);
      current = next;
      since = now;
    }
  }

  private final Map<Wait, Long> totalNanos = new EnumMap<>(Wait.class);
  private long created;
  private long reused;
  private int decodersBeingMade;

  Clock startClock() {
    return new Clock();
  }

  private synchronized void add(Wait wait, long nanos) {
    totalNanos.merge(wait, nanos, Long::sum);
  }

  /** Returns how many reads are waiting for the driver to make their decoders. */
  synchronized int decodersBeingMade() {
    return decodersBeingMade;
  }

  synchronized void addDecodersBeingMade(int change) {
    decodersBeingMade += change;
  }

  synchronized void countDecoder(boolean wasKept) {
    reused += wasKept ? 1 : 0;
    created += wasKept ? 0 : 1;
  }

  /** Returns facts for {@code doctor}; none before the first read. The longest wait comes first. */
  synchronized Map<String, String> describe() {
    if (created == 0) {
      return Map.of();
    }
    double total = totalNanos.values().stream().mapToLong(nanos -> nanos).sum();
    return Map.of(
        "decoders",
        created + " created, " + reused + " reused",
        "waits for",
        totalNanos.entrySet().stream()
            .sorted(comparingLong(sum -> -sum.getValue()))
            .map(sum -> sum.getKey().words + " " + Math.round(100 * sum.getValue() / total) + "%")
            .collect(joining(", ")));
  }
}
