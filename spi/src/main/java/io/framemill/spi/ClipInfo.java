package io.framemill.spi;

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
}
