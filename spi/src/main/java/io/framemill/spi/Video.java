package io.framemill.spi;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * An open video, used by one thread. Frame {@code i} is the {@code i}-th picture that a plain
 * decode from the start puts out, whatever shortcut is taken to reach it.
 */
public interface Video extends AutoCloseable {
  /** Returns its length, size and times. */
  VideoInfo info();

  /**
   * Decodes frames, and hands each to the receiver, in order. It may be called more than once.
   *
   * @param frames distinct frame numbers, rising
   * @throws VideoException if one of them cannot be had; never hand out a neighbour in its place
   */
  void read(int[] frames, Receiver receiver) throws VideoException, IOException;

  /**
   * Estimates how many pictures {@link #read} would decode, for balancing work and scaling the time
   * limit. By default, all from the first wanted frame to the last.
   */
  default long picturesToDecode(int[] frames) {
    return frames[frames.length - 1] - frames[0] + 1L;
  }

  /**
   * Returns what the user could do to have videos like this one decoded much faster. A job says it
   * once, if such videos are much of its work, so it should not name the video.
   */
  default Optional<String> speedAdvice() {
    return Optional.empty();
  }

  /**
   * Returns the file name of each frame, if the frames are files. A row's masks find their frames
   * by these names, or else by number.
   */
  default List<String> frameNames() {
    return List.of();
  }

  /**
   * Returns whether a frame takes the same room in the file whatever it shows, as in raw video, DV
   * or DNxHD. An edit then keeps the file's size, so a job reads all of it to tell if it changed.
   */
  default boolean hasFixedSizeFrames() {
    return false;
  }

  /**
   * Returns its sound. This is asked for each range that is made into clips, and only if the video
   * was opened with {@link DecodeOptions#sound()}. If it gives none, as by default, a file's sound
   * comes from the {@code ffmpeg} decoder, provided that can open the file.
   */
  default Optional<Sound> sound() throws VideoException, IOException {
    return Optional.empty();
  }

  /** Returns the file's sound tracks in their order, for {@code framemill probe}. */
  default List<SoundTrack> soundTracks() throws VideoException, IOException {
    return List.of();
  }

  /** Frees what the video holds. */
  @Override
  default void close() {}

  /** Takes the frames of a {@link Video#read}. */
  @FunctionalInterface
  interface Receiver {
    /** Takes one frame, which is valid only during this call. */
    void accept(int index, Frame frame) throws VideoException;
  }
}
