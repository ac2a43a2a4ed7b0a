package io.framemill.spi;

import java.util.List;
import java.util.Optional;

/** Decides the size of a clip's frames, and how they are brought to it. */
@FunctionalInterface
public interface Resizer {
  /**
   * Plans one clip. It is asked more than once, and must give the same answer each time.
   *
   * @throws VideoException if the video's size does not fit, usually as {@link Reason#BAD_GEOMETRY}
   */
  Resize plan(VideoInfo video, Clip clip) throws VideoException;

  /**
   * Returns the sizes of its views, if its arguments alone decide them. A job then refuses, before
   * any work, a size that its encoding cannot store.
   */
  default List<Size> knownSizes() {
    return List.of();
  }

  /** Returns whether its loader lays images that have an alpha channel over white. */
  default boolean laysOverWhite() {
    return false;
  }

  /** Returns what a user should know of its plan for a clip. The dataset's ledger gets it. */
  default Optional<String> warning(VideoInfo video, Clip clip) throws VideoException {
    return Optional.empty();
  }
}
