package io.framemill.spi;

import java.util.Optional;
import java.util.random.RandomGenerator;

/** Chooses the frames of a video that become clips. */
@FunctionalInterface
public interface Sampler {
  /**
   * Plans one video. It is asked again wherever a piece of the video is decoded, and must give the
   * same plan each time.
   *
   * @param video the video, or the part of it that the manifest row's time range selects
   * @param random seeded from {@code --seed} and the video's id; use no other randomness
   * @throws VideoException if this video cannot be sampled, usually as {@link Reason#TOO_SHORT}
   */
  Plan plan(VideoInfo video, RandomGenerator random) throws VideoException;

  /**
   * Returns the frames that it is to see of a manifest row's time range, if its loader has a rule
   * of its own for that. Otherwise they are those that start in {@code [start, end)}.
   *
   * @param video the whole video
   */
  default Optional<Span> framesOfRange(VideoInfo video, double start, double end) {
    return Optional.empty();
  }

  /**
   * Returns a clip of a {@link Plan.Fixed} after {@code --tolerance} has found cheaper frames for
   * it. By default it takes them, and each of the model's times moves as far as its frame did. A
   * sampler whose frames must not move returns {@code planned}.
   *
   * @param cheaper a frame for each of the clip's; equal frames stay equal, and others in order
   * @param video as {@link #plan} saw it
   */
  default Clip applyTolerance(Clip planned, int[] cheaper, VideoInfo video) {
    return planned.movedTo(cheaper, video);
  }
}
