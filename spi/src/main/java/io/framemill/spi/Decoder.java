package io.framemill.spi;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Opens videos. Many threads call one instance at once. */
public interface Decoder {
  /** Returns whether this decoder should be tried on the source. Keep it cheap: look at names. */
  boolean claims(Source source);

  /**
   * Opens a source that this decoder claims, and learns its true length.
   *
   * @throws DeclinedException if another decoder may do better
   * @throws VideoException if the file itself is at fault
   * @throws IOException if reading failed; the video fails as {@link Reason#IO}
   */
  Video open(Source source, DecodeOptions options) throws VideoException, IOException;

  /**
   * Returns what this machine lacks for the decoder to work at all, if anything. {@code
   * --decoder=auto} then passes it over; a job that names no other decoder stops.
   */
  default Optional<String> missingRequirement() {
    return Optional.empty();
  }

  /**
   * Returns the version of the library that decodes, which datasets record. Every job asks, so
   * override this if {@link #describe} is slow.
   */
  default Optional<String> version() {
    return Optional.ofNullable(describe().get("version"));
  }

  /** Returns facts for {@code framemill doctor}, such as versions, codecs and devices. */
  default Map<String, String> describe() {
    return Map.of();
  }
}
