package io.framemill.internal.clip;

import io.framemill.spi.VideoInfo;
import java.util.Arrays;

/** The frames of a video at which decoding can start. */
final class Keyframes {
  private final int[] frames;

  Keyframes(VideoInfo video) {
    frames = video.keyframes();
  }

  /** Returns how many lie at or before a frame. */
  int countUpTo(int frame) {
    int found = Arrays.binarySearch(frames, frame);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Returns the last at or before a frame. Decoding can always start at the video's first. */
  int lastUpTo(int frame) {
    int count = countUpTo(frame);
    return count == 0 ? 0 : frames[count - 1];
  }

  /** Returns those from one place among them up to, but without, another. */
  int[] slice(int from, int to) {
    return Arrays.copyOfRange(frames, from, to);
  }
}
