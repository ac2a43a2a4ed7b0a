package io.framemill.spi;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * The work on one clip. One thread uses it.
 *
 * @param <P> what it needs of a frame
 */
public interface Extraction<P> extends AutoCloseable {
  /**
   * Takes the preview of a frame. Others get the same object, so do not change it.
   *
   * @param slot the frame's place in the clip. Each comes once, but not always in order.
   */
  void add(int slot, P preview) throws VideoException, IOException;

  /**
   * Returns a value for each field, once all frames have been added. The answer may come later and
   * from any thread; decoding goes on meanwhile. If it fails with an {@link IOException}, the next
   * run tries the video again.
   */
  CompletionStage<List<Value>> finish() throws VideoException, IOException;

  /** Frees what it holds, once its answer has come or is no longer wanted. */
  @Override
  default void close() {}
}
