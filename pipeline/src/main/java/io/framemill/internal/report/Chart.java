package io.framemill.internal.report;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** A bar chart of counts. */
record Chart(String title, List<Bar> bars) {
  private static final int BINS = 10;

  /** Values are spread too unevenly for equal bins if the top is this many times their median. */
  private static final double SKEWED = 4;

  /** A bar's length is in percent of the longest. */
  record Bar(String label, long count, long percent) {}

  static Chart of(String title, List<Map.Entry<String, Long>> counts) {
    long most = Math.max(1, counts.stream().mapToLong(Map.Entry::getValue).max().orElse(1));
    return new Chart(
        title,
        counts.stream()
            .map(bar -> new Bar(bar.getKey(), bar.getValue(), 100 * bar.getValue() / most))
            .toList());
  }

  /** Returns a histogram of rising values. Bins that would be spelled alike are one. */
  static Chart histogram(String title, double[] values, DoubleFunction<String> spelled) {
    Map<String, Long> counts = new LinkedHashMap<>();
    double[] starts = values.length == 0 ? values : binStarts(values);
    for (int bin = 0; bin < starts.length; bin++) {
      double from = starts[bin];
      double to = bin + 1 < starts.length ? starts[bin + 1] : Double.POSITIVE_INFINITY;
      long inside = Arrays.stream(values).filter(value -> value >= from && value < to).count();
      counts.merge("from " + spelled.apply(from), inside, Long::sum);
    }
    return of(title, List.copyOf(counts.entrySet()));
  }

  /** Where most values are small, each bin is half as wide as the next, so that those show. */
  private static double[] binStarts(double[] values) {
    double least = values[0];
    double range = values[values.length - 1] - least;
    boolean skewed = range > SKEWED * (values[values.length / 2] - least);
    return IntStream.range(0, BINS)
        .mapToDouble(
            bin -> least + (skewed && bin > 0 ? Math.scalb(range, bin - BINS) : range * bin / BINS))
        .toArray();
  }
}
