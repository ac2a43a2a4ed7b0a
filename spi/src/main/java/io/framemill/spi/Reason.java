package io.framemill.spi;

import java.util.Locale;

/**
 * Why a video gave no rows, or a clip no value. {@link #toString()} is the word that the dataset's
 * ledger uses.
 */
public enum Reason {
  /** It has too few frames for the sampler. It is skipped, not failed. */
  TOO_SHORT,
  /** There is no such file. */
  MISSING,
  /** It is not a video that can be opened. */
  UNREADABLE,
  /** It opens, but has no video track. */
  NO_VIDEO,
  /** No decoder reads its codec. */
  UNSUPPORTED_CODEC,
  /** Its container promises more bytes than the file has. */
  TRUNCATED,
  /** A frame or sound that is needed is missing or corrupt. */
  DAMAGED,
  /** Its size does not fit the resize. */
  BAD_GEOMETRY,
  /** The parameters do not fit this video. */
  BAD_PARAMS,
  /** Its time range is empty or lies past its end. */
  BAD_RANGE,
  /** It is past one of the {@link Limits}. */
  TOO_LARGE,
  /** It took too long. */
  TIMEOUT,
  /** It killed the process that worked on it. */
  CRASHED,
  /** Reading it failed in a way that may pass. */
  IO,
  /** A plugin threw, or broke its contract. */
  PLUGIN_ERROR,
  /** Each of its clips failed a rule of {@code --keep}. It is skipped, not failed. */
  DROPPED,
  /** It has no sound, which {@code --audio} requires. It is skipped, not failed. */
  NO_AUDIO,
  /** A captioner's model would not caption the clip, or said nothing. */
  REFUSED,
  /** A captioner's answer ended before it was whole. */
  CUT_OFF;

  /** Returns whether a video with this reason counts as skipped, and not as failed. */
  public boolean isSkip() {
    return this == TOO_SHORT || this == DROPPED || this == NO_AUDIO;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Returns whether it may pass, so that the next run tries the video again without being asked.
   */
  public boolean mayPass() {
    return this == IO || this == TIMEOUT;
  }
}
