package io.framemill.internal.clip;

import static java.util.Comparator.comparingInt;

import java.io.Serializable;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/** How much of a video its clips cover. Datasets store it, and {@code scores.Coverage} shows it. */
public record ClipCoverage(double coveredFraction, int maxGap, int numGaps)
    implements Serializable {
  /** Takes each clip as its frame numbers, and as covering its lowest to its highest frame. */
  public static ClipCoverage of(int frameCount, List<int[]> clips) {
    List<IntSummaryStatistics> spans =
        Stream.concat(clips.stream(), Stream.of(new int[] {frameCount}))
            .map(clip -> Arrays.stream(clip).summaryStatistics())
            .sorted(comparingInt(IntSummaryStatistics::getMin))
            .toList();
    IntSummaryStatistics gaps = new IntSummaryStatistics();
    int next = 0;
    for (IntSummaryStatistics span : spans) {
      if (span.getMin() > next) {
        gaps.accept(span.getMin() - next);
      }
      next = Math.max(next, span.getMax() + 1);
    }
    return new ClipCoverage(
        (double) (frameCount - gaps.getSum()) / frameCount,
        Math.max(0, gaps.getMax()),
        (int) gaps.getCount());
  }
}
