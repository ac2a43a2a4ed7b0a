package io.framemill.internal.sample;

import io.framemill.internal.Hashes;
import io.framemill.spi.Clip;
import java.util.Arrays;
import java.util.List;

/**
 * Tells one plan of a video from another. Datasets store it, so its arithmetic can never change.
 */
final class PlanDigest {
  private PlanDigest() {}

  static String of(int frameCount, int offset, List<Clip> clips) {
    int ofClips = 1;
    for (Clip clip : clips) {
      int ofFrames = Arrays.stream(clip.frames()).reduce(1, (hash, frame) -> 31 * hash + frame);
      ofClips = 31 * ofClips + 31 * ofFrames + clip.unpaddedLength();
    }
    return Hashes.hex(frameCount, offset, clips.size(), ofClips);
  }
}
