package io.framemill.spi;

import java.util.List;

/** What a {@link Sampler} wants of one video. */
public sealed interface Plan {
  /** Returns a plan of the given clips. */
  static Plan of(Clip... clips) {
    return of(List.of(clips));
  }

  /** Returns a plan of the given clips. */
  static Plan of(List<Clip> clips) {
    return new Fixed(clips);
  }

  /** Returns a plan in which {@code picker} sees the candidate frames and then names the clips. */
  static Plan byContent(int[] candidates, Picker picker) {
    return new ByContent(Clip.of(candidates), picker);
  }

  /**
   * Clips that are known without looking at a pixel. Many workers can share such a plan.
   *
   * @param clips at least one
   */
  record Fixed(List<Clip> clips) implements Plan {
    /** Checks that there is a clip. */
    public Fixed {
      clips = List.copyOf(clips);
      if (clips.isEmpty()) {
        throw new IllegalArgumentException(
            "a plan needs a clip; throw a too-short VideoException to skip a video");
      }
    }
  }

  /**
   * Clips that depend on what the frames show. One worker does all of such a plan, unless its
   * picker has {@linkplain Picker#section sections}.
   *
   * @param candidates the frames to look at
   * @param picker sees each distinct candidate once, in rising order
   */
  record ByContent(Clip candidates, Picker picker) implements Plan {}
}
