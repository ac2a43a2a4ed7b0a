package io.framemill.spi;

import java.util.OptionalDouble;

/** What an {@link Extractor} is told of a clip. Framemill implements this. */
public interface ClipInfo {
  /** Returns its video's id. */
  String videoId();

  /** Returns the number, in the video, of the frame in each slot. */
  int[] frameIndices();

  /** Returns the true time, in seconds, of the frame in each slot. */
  double[] timestamps();

  /** Returns the frame rate that a model is told. */
  double sampleFps();

  /**
   * Returns by what factor the resize scales its frames, along the side that grows most. An
   * extractor that needs {@link Extractor.Needs#PLAN} always gets it.
   */
  default OptionalDouble enlargement() {
    return OptionalDouble.empty();
  }
}
