package io.framemill.internal.sample;

import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.OptionalInt;

/** The frames of a video at which decoding can start. */
public final class Keyframes {
  private final int[] frames;

  public Keyframes(VideoInfo video) {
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

  /** Returns the first at or after a frame, if there is one. */
  public OptionalInt firstFrom(int frame) {
    int before = countUpTo(frame - 1);
    return before < frames.length ? OptionalInt.of(frames[before]) : OptionalInt.empty();
  }

  /** Returns those from one place among them up to, but without, another. */
  int[] slice(int from, int to) {
    return Arrays.copyOfRange(frames, from, to);
  }
}
