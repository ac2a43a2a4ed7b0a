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
   * What a picker knows before it has seen all candidates. It need hold only until the next one.
   *
   * @param settled the clips that {@link #pick} will start with
   * @param mayPick whether a later clip may have a frame that has been inspected
   */
  record Progress(List<Clip> settled, IntPredicate mayPick) {}
}
