package io.framemill.internal.sample;

import io.framemill.spi.Span;
import java.io.Serializable;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.stream.Stream;

/** How much of a video its clips cover. Datasets store it, and {@code scores.Coverage} shows it. */
public record ClipCoverage(double coveredFraction, int maxGap, int numGaps)
    implements Serializable {
  /** Returns the frames that some clips cover: those from the lowest of each to its highest. */
  public static NumberSet framesCovered(Stream<int[]> clips) {
    return NumberSet.covering(
        clips
            .map(clip -> Arrays.stream(clip).summaryStatistics())
            .map(span -> new Span(span.getMin(), span.getMax() + 1)));
  }

  public static ClipCoverage of(int frameCount, NumberSet covered) {
    IntSummaryStatistics gaps =
        NumberSet.first(frameCount).minus(covered).runs().stream()
            .mapToInt(gap -> gap.to() - gap.from())
            .summaryStatistics();
    return new ClipCoverage(
        (double) (frameCount - gaps.getSum()) / frameCount,
        Math.max(0, gaps.getMax()),
        (int) gaps.getCount());
  }
}
