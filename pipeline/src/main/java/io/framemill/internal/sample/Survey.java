package io.framemill.internal.sample;

import io.framemill.internal.Words;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What planning learns by opening a video. Only the estimate is stored.
 *
 * @param pictures how many are decoded under {@code --tolerance}; 0 without it
 * @param exactPictures how many would be decoded without it
 * @param speedAdvice what its decoder says would make it much quicker
 */
public record Survey(
    Estimate plan, Seams seams, long pictures, long exactPictures, @Nullable String speedAdvice)
    implements Serializable {
  /**
   * Where a video is best cut into pieces.
   *
   * @param cheap the units, rising, that are the first after a keyframe; none if it does not matter
   * @param leastCost the work below which a cut is not worth making just to use more cores
   */
  public record Seams(List<Integer> cheap, long leastCost) implements Serializable {
    public static final Seams ANYWHERE = new Seams(List.of(), 0);
  }

  /** Returns what {@code --tolerance} saves of some pictures, if it was given. */
  public static Optional<String> describeSaving(long pictures, long exactPictures) {
    if (exactPictures == 0) {
      return Optional.empty();
    }
    return Optional.of(
        pictures >= exactPictures
            ? "--tolerance saves nothing here"
            : String.format(
                Locale.ROOT,
                "--tolerance saves %d%% of the decoding: about %s in place of %,d",
                100 * (exactPictures - pictures) / exactPictures,
                Words.count(pictures, "picture"),
                exactPictures));
  }
}
