package io.framemill.scores;

import io.framemill.internal.sample.ClipCoverage;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;

/** The arithmetic of V-JEPA 2's evaluation. Each method refuses empty or unequal inputs. */
public final class Scores {
  private Scores() {}

  /** Returns the mean over views of each view's softmax. */
  public static double[] aggregate(List<double[]> logits) {
    if (logits.isEmpty() || logits.get(0).length == 0) {
      throw new IllegalArgumentException("there are no views, or no classes, to aggregate");
    }
    double[] mean = new double[logits.get(0).length];
    for (double[] view : logits) {
      if (view.length != mean.length) {
        throw new IllegalArgumentException(
            "one view has " + mean.length + " logits, and another " + view.length);
      }
      double largest = Arrays.stream(view).max().orElseThrow();
      double[] weights = Arrays.stream(view).map(logit -> Math.exp(logit - largest)).toArray();
      double total = Arrays.stream(weights).sum() * logits.size();
      Arrays.setAll(mean, label -> mean[label] + weights[label] / total);
    }
    return mean;
  }

  /** Returns how much of a video some clips cover, each given as its frame numbers. */
  public static Coverage coverage(int frameCount, List<int[]> clips) {
    checkClips(frameCount, clips);
    ClipCoverage coverage = ClipCoverage.of(frameCount, ClipCoverage.framesCovered(clips.stream()));
    return new Coverage(coverage.coveredFraction(), coverage.maxGap(), coverage.numGaps());
  }

  /**
   * Spreads each clip's score over the frames that it covers. A frame that none covers takes the
   * score of the nearest that one does, the earlier on a tie.
   */
  public static double[] frameScores(
      int frameCount, List<int[]> clips, double[] scores, Reduce reduce) {
    if (clips.size() != scores.length) {
      throw new IllegalArgumentException(
          scores.length + " scores do not fit " + clips.size() + " clips");
    }
    double[] frames = new double[frameCount];
    int[] covers = new int[frameCount];
    checkClips(frameCount, clips);
    for (int clip = 0; clip < scores.length; clip++) {
      double score = scores[clip];
      IntSummaryStatistics span = Arrays.stream(clips.get(clip)).summaryStatistics();
      for (int frame = span.getMin(); frame <= span.getMax(); frame++) {
        frames[frame] =
            covers[frame]++ == 0
                ? score
                : switch (reduce) {
                  case MAX -> Math.max(frames[frame], score);
                  case MEAN -> frames[frame] + score;
                  case FIRST -> frames[frame];
                };
      }
    }
    int previous = -1;
    for (int frame = 0; frame < frameCount; frame++) {
      if (covers[frame] > 0) {
        frames[frame] /= reduce == Reduce.MEAN ? covers[frame] : 1;
        int middle = previous < 0 ? 0 : (previous + frame) / 2 + 1;
        Arrays.fill(frames, previous + 1, middle, frames[Math.max(0, previous)]);
        Arrays.fill(frames, middle, frame, frames[frame]);
        previous = frame;
      }
    }
    Arrays.fill(frames, previous + 1, frameCount, frames[previous]);
    return frames;
  }

  private static void checkClips(int frameCount, List<int[]> clips) {
    if (clips.isEmpty()) {
      throw new IllegalArgumentException("there are no clips");
    }
    for (int clip = 0; clip < clips.size(); clip++) {
      int[] frames = clips.get(clip);
      if (frames.length == 0
          || Arrays.stream(frames).anyMatch(frame -> frame < 0 || frame >= frameCount)) {
        throw new IllegalArgumentException(
            "clip " + clip + " is empty, or lies outside the " + frameCount + " frames");
      }
    }
  }
}
