package io.framemill.internal.dataset;

import static java.util.stream.Collectors.toMap;

import io.framemill.internal.history.LedgerLine;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Counts over lines of the ledger. */
public final class LedgerCounts implements Serializable {
  private static final long serialVersionUID = 1;

  private static final Pattern NUMBER = Pattern.compile("\\d+([.x]\\d+)*+");

  /** A plugin may word each of its warnings differently. */
  private static final int MAX_KINDS_OF_WARNING = 20;

  /** A fallback names each decoder that was passed over, with its cause. */
  private static final Pattern NEXT_DECODER = Pattern.compile("; (?=[\\w-]+: )");

  private final Map<String, Long> statuses = new TreeMap<>();
  private final Map<String, Descriptor.Group> reasons = new TreeMap<>();
  private final Map<String, Long> decoders = new TreeMap<>();
  private final Map<String, Descriptor.Group> fallbacks = new TreeMap<>();
  private final NavigableMap<String, Descriptor.Group> warnings = new TreeMap<>();
  private final Map<String, Long> dropped = new TreeMap<>();
  private final Set<String> files = new TreeSet<>();
  private long clips;
  private long warned;
  private long failedNow;
  private long staleNow;

  LedgerCounts(String file) {
    files.add(file);
  }

  private LedgerCounts() {}

  /** Counts a line; {@code now} says whether its video is in this run's input. */
  void add(LedgerLine line, boolean now) {
    statuses.merge(line.status().toString(), 1L, Long::sum);
    if (line.message() != null) {
      reasons.merge(
          Objects.toString(line.reason(), line.status().toString()),
          new Descriptor.Group(1, line.message()),
          Descriptor.Group::plus);
    }
    if (line.decoder() != null) {
      decoders.merge(line.decoder(), 1L, Long::sum);
    }
    for (String passedOver :
        line.fallback() == null ? new String[0] : NEXT_DECODER.split(line.fallback(), -1)) {
      String[] decoderAndCause = passedOver.split(": ", 2);
      fallbacks.merge(
          decoderAndCause[0], new Descriptor.Group(1, decoderAndCause[1]), Descriptor.Group::plus);
    }
    line.dropped().forEach((rule, count) -> dropped.merge(rule, (long) count, Long::sum));
    line.warnings().stream()
        .collect(
            toMap(
                warning -> NUMBER.matcher(warning).replaceAll("N"),
                warning -> warning,
                (first, other) -> first))
        .forEach(
            (kind, warning) ->
                addWarning(kind, new Descriptor.Group(1, line.videoId() + ": " + warning)));
    clips += line.clips();
    warned += line.warnings().isEmpty() ? 0 : 1;
    failedNow +=
        now
                && (line.status() == LedgerLine.Status.FAILED
                    || line.status() == LedgerLine.Status.PARTIAL)
            ? 1
            : 0;
    staleNow += now && line.status() == LedgerLine.Status.STALE ? 1 : 0;
  }

  private void addWarning(String kind, Descriptor.Group videos) {
    warnings.merge(kind, videos, Descriptor.Group::plus);
    if (warnings.size() > MAX_KINDS_OF_WARNING) {
      warnings.pollLastEntry();
    }
  }

  public LedgerCounts plus(LedgerCounts other) {
    LedgerCounts sum = new LedgerCounts();
    sum.add(this);
    sum.add(other);
    return sum;
  }

  private void add(LedgerCounts other) {
    other.statuses.forEach((key, count) -> statuses.merge(key, count, Long::sum));
    other.reasons.forEach((key, group) -> reasons.merge(key, group, Descriptor.Group::plus));
    other.decoders.forEach((key, count) -> decoders.merge(key, count, Long::sum));
    other.fallbacks.forEach((key, group) -> fallbacks.merge(key, group, Descriptor.Group::plus));
    other.dropped.forEach((rule, count) -> dropped.merge(rule, count, Long::sum));
    other.warnings.forEach(this::addWarning);
    files.addAll(other.files);
    clips += other.clips;
    warned += other.warned;
    failedNow += other.failedNow;
    staleNow += other.staleNow;
  }

  /** Returns the names of the ledger's files that were counted. */
  Set<String> files() {
    return files;
  }

  Descriptor.Counts counts(List<ShardLine> shards) {
    return new Descriptor.Counts(
        statuses.values().stream().mapToLong(count -> count).sum(),
        clips,
        shards.stream().mapToLong(ShardLine::rows).sum(),
        shards.size(),
        shards.stream().mapToLong(ShardLine::bytes).sum(),
        statuses,
        reasons,
        decoders,
        fallbacks,
        warned,
        warnings,
        dropped);
  }

  /** Returns how many videos of this run's input failed. */
  public long failedNow() {
    return failedNow;
  }

  public long staleNow() {
    return staleNow;
  }
}
