package io.framemill.spi;

/** How the user wants one video read. Framemill implements this. */
public interface DecodeOptions {
  /** The options of a run without flags, on one thread and with no time limit. */
  DecodeOptions DEFAULTS = new DecodeOptions() {};

  /** What to do with HDR video. */
  enum Hdr {
    /** Convert it like any other video, and warn. */
    KEEP,
    /** Map it to SDR BT.709. */
    TONEMAP,
    /** Fail it. */
    REJECT
  }

  /** Returns {@code --hdr}. */
  default Hdr hdr() {
    return Hdr.KEEP;
  }

  /** Returns whether non-square pixels are to be stretched to square ones. */
  default boolean squarePixels() {
    return false;
  }

  /** Returns whether a width that is so stretched has to be even, as for an MP4. */
  default boolean evenWidth() {
    return false;
  }

  /** Returns whether pictures that are made of two fields are to be deinterlaced. */
  default boolean deinterlace() {
    return false;
  }

  /** Returns whether RGBA images are to be laid over white; otherwise their alpha is dropped. */
  default boolean overWhite() {
    return false;
  }

  /** Returns whether a damaged or truncated video is to be read as the frames that do decode. */
  default boolean salvage() {
    return false;
  }

  /** Returns whether {@link Video#sound()} may be asked for, so that opening can prepare for it. */
  default boolean sound() {
    return false;
  }

  /** Returns how many threads this video may use now: above 1 only while cores are idle. */
  default int threads() {
    return 1;
  }

  /** Returns whether a later decoder will take over if this one declines. */
  default boolean hasFallback() {
    return false;
  }

  /**
   * Returns whether the user left the choice of decoder open, so that one with a {@linkplain
   * #hasFallback() fallback} should decline what the CPU does more cheaply.
   */
  default boolean automatic() {
    return false;
  }

  /**
   * Call this from {@link Video#read} once a device has taken the decoding over. A job then starts
   * on other videos, so that the core has work while this one waits.
   */
  default void releaseCore() {}

  /**
   * Asks for a core that has nothing else to do. Call this from {@link Video#read} if the read
   * would have to wait for its device, and decline if the answer is true: the fallback then gets
   * that core. It is also true once the video has used up half of its time.
   */
  default boolean borrowIdleCore() {
    return true;
  }

  /** Returns whether the video's time is up. Any thread may ask. */
  default boolean expired() {
    return false;
  }

  /**
   * Call this between packets, and in any loop that may run long.
   *
   * @throws VideoException {@link Reason#TIMEOUT} if {@link #expired()}
   */
  default void checkDeadline() throws VideoException {
    if (expired()) {
      throw new VideoException(
          Reason.TIMEOUT, "it ran out of time; run again, or raise --videoTimeoutSeconds");
    }
  }
}
