package io.framemill.internal.trainers;

import io.framemill.internal.Words;
import io.framemill.spi.Size;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The conversations of an exported folder.
 *
 * @param folder as the trainer is to find it
 * @param rows at least one of which has a video
 * @param columns the keys that any line has
 */
public record ChatSet(String folder, List<Item> rows, Set<String> columns) {
  public static final String FILE = "train.jsonl";

  /** The area of a token of Qwen2.5-VL's, which is the smallest in use. */
  static final int TOKEN_AREA = 28 * 28;

  /** Prompts spell times to a tenth of a second. */
  private static final double UNSEEN_SECONDS = 0.05;

  /**
   * One conversation.
   *
   * @param roles those of its turns
   * @param textBytes the length of its turns
   * @param hasSpareTags whether it has more tags such as {@code <video>} than files
   */
  public record Item(
      List<Video> videos, int images, List<String> roles, int textBytes, boolean hasSpareTags) {}

  /**
   * One video's frames.
   *
   * @param times what the dataset would tell a model of each
   * @param sampleFps the rate that it would tell one that takes no times
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Video(Size size, double[] times, double sampleFps) {
    /** Returns the rate at which even steps lead from its first frame to its last, bar padding. */
    double evenRate() {
      int last = times.length - 1;
      while (last > 0 && times[last - 1] == times[last]) {
        last--;
      }
      return times[last] > times[0]
          ? last / (times[last] - times[0])
          : sampleFps > 0 ? sampleFps : 1;
    }

    /** Returns the most seconds by which even steps from 0 miss a frame's time. */
    double drift(double rate) {
      return IntStream.range(0, times.length)
          .mapToDouble(i -> Math.abs(i / rate - times[i]))
          .max()
          .orElseThrow();
    }
  }

  Stream<Video> videos() {
    return rows.stream().flatMap(row -> row.videos.stream());
  }

  LongSummaryStatistics areas() {
    return videos().mapToLong(video -> video.size.area()).summaryStatistics();
  }

  double medianRate(ToDoubleFunction<Video> rate) {
    double[] sorted = videos().mapToDouble(rate).filter(it -> it > 0).sorted().toArray();
    return sorted.length == 0 ? 1 : sorted[sorted.length / 2];
  }

  /** Fills a sentence with the count of some rows, if there are any. */
  Stream<String> ifAny(Predicate<Item> which, String sentence) {
    long count = rows.stream().filter(which).count();
    return count == 0 ? Stream.empty() : Stream.of(sentence.formatted(Words.count(count, "row")));
  }

  /** Says how far times move when each row's frames are taken to come at a steady rate. */
  Stream<String> retimed(ToDoubleFunction<Item> rate, String how) {
    ToDoubleFunction<Item> drift =
        row ->
            row.videos.stream()
                .mapToDouble(video -> video.drift(rate.applyAsDouble(row)))
                .max()
                .orElse(0);
    double most = rows.stream().mapToDouble(drift).max().orElseThrow();
    return ifAny(
        row -> drift.applyAsDouble(row) > UNSEEN_SECONDS,
        how + ", which moves times in %s, by up to " + Words.rounded(most) + " s");
  }

  /** Says which rows have frames that no Qwen takes as they are. */
  Stream<String> offTheGrid() {
    return ifAny(
        row ->
            row.videos.stream()
                .map(Video::size)
                .anyMatch(
                    size ->
                        !size.equals(ClipSet.inSteps(size, 28))
                            && !size.equals(ClipSet.inSteps(size, 32))),
        "resizes the frames of %s for any Qwen; sides that are multiples of 28 fit Qwen2.5-VL, and"
            + " of 32 Qwen3-VL");
  }
}
