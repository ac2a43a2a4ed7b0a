package io.framemill.internal;

import io.framemill.spi.Reason;

/** Where a stage says how it is getting on. */
public interface Reporter {
  /** What is counted. Each is also a Beam counter, named in lower case. */
  enum Count {
    VIDEOS_LISTED,
    VIDEOS_PLANNED,
    VIDEOS_TO_DECODE,
    VIDEOS_DECODED,
    CLIPS_WRITTEN,
    ROWS_WRITTEN,
    FRAMES_DECODED,
    FRAMES_WRITTEN,
    BYTES_READ,
    BYTES_WRITTEN,
    DECODER_FALLBACKS,
    ROWS_PLANNED,
    BYTES_PLANNED,
    WORK_PLANNED,
    WORK_DONE,
    CLIPS_TO_ANNOTATE,
    CLIPS_ANNOTATED
  }

  void count(Count what, long amount);

  /** Counts a video, or a piece of one, that gave no rows; or a clip that got no value. */
  void failure(Reason reason);

  /** Counts a video, or a piece of one, that a decoder served. */
  default void decodedBy(String decoder) {}

  /** Tells the user something. */
  void note(String text);
}
