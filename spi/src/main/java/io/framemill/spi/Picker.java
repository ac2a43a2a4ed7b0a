package io.framemill.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Looks at the candidate frames of one video, then names its clips. One thread uses it. */
public interface Picker {
  /**
   * Looks at one candidate. Keep a score or a small preview: the frame is gone after this call.
   *
   * @param index the frame's number in the video that the sampler was given
   */
  void inspect(int index, Frame frame) throws VideoException;

  /** Returns at least one clip. Any frame may be named; candidates are the cheapest. */
  List<Clip> pick() throws VideoException;

  /**
   * Returns clips like those that it will pick, before it has seen a frame. A job's plan takes its
   * estimate from these; without any, it reckons with one clip.
   */
  default List<Clip> guess() throws VideoException {
    return List.of();
  }

  /**
   * Returns what is certain so far; it is asked after each candidate. With that, Framemill holds
   * only the frames that matter, and makes each clip without decoding it again.
   */
  default Optional<Progress> progress() {
    return Optional.empty();
  }

  /** Returns the first frame of each shot but the first, rising, if it looks for cuts. */
  default List<Integer> cuts() {
    return List.of();
  }

  /**
   * Returns a new picker for a section of the video, so that workers can share a long one; empty if
   * it has to see all of it. It is asked before any candidate is shown.
   *
   * <p>That picker sees the candidates from the section's start on, and past its end while it
   * {@linkplain #needsMore needs more}. It may pick nothing. However a video is cut into sections,
   * they must together give this picker's clips and cuts, each once and in order. Each clip must
   * start at a later frame than the one before, since that frame becomes its number.
   */
  default Optional<Picker> section(Span frames) {
    return Optional.empty();
  }

  /**
   * Returns whether the picker of a {@link #section} has to see a frame past that section's end.
   */
  default boolean needsMore() {
    return false;
  }

  /**
   * What a picker knows before it has seen all candidates. It need hold only until the next one.
   *
   * @param settled the clips that {@link #pick} will start with
   * @param mayPick whether a later clip may have a frame that has been inspected
   */
  record Progress(List<Clip> settled, IntPredicate mayPick) {}
}
