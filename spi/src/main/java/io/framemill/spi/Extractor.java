package io.framemill.spi;

import java.io.IOException;
import java.util.List;

/**
 * Turns a clip into values. A worker's process opens one before its first clip, shares it among its
 * threads, and closes it when its work ends, so it can own a model or a connection.
 *
 * @param <P> what it needs of a frame, such as a small picture or a score
 */
public interface Extractor<P> extends AutoCloseable {
  /** Returns what it gives for every clip: one field or more. */
  List<Field> fields();

  /** Returns what it needs of a clip. */
  Needs needs();

  /** Returns what takes from each frame all that it needs of it. One thread uses the result. */
  Measure.Preview<P> preview();

  /**
   * Returns how many of a clip's frames it needs at most. Of a longer clip it gets so many, spread
   * evenly from the first to the last, or else the middle one.
   */
  default int maxFrames() {
    return Integer.MAX_VALUE;
  }

  /**
   * Refuses what no clip could work with, such as a model of the wrong shape. It is called where a
   * job is started, before any work, and on an extractor that is never opened.
   *
   * @throws IllegalArgumentException with the cause and the way out; users see the message
   */
  default void check() throws IOException {}

  /** Loads what it works with. If this fails, so does the video, and the next one tries again. */
  default void open() throws VideoException, IOException {}

  /** Starts on a clip. Many threads call this, and each may have several clips under way. */
  Extraction<P> begin(ClipInfo clip) throws VideoException, IOException;

  /** Is called when a thread has to wait for an answer: start any batch that is not yet full. */
  default void flush() {}

  /** Frees what {@link #open} loaded. */
  @Override
  default void close() {}

  /** What an extractor gets of a clip. */
  enum Needs {
    /** A clip's frames as they are decoded. In {@code annotate}, the stored ones stand in. */
    SOURCE_FRAMES,
    /** The frames of each view of a clip, resized as they are stored, in 8-bit RGB. */
    STORED_FRAMES,
    /** Its sound, for a {@link SoundExtractor}. */
    SOUND,
    /**
     * Only its {@link ClipInfo}, with the enlargement. So it decodes nothing, and cannot work in
     * {@code annotate}.
     */
    PLAN
  }
}
