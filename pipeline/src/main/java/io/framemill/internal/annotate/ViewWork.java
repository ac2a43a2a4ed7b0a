package io.framemill.internal.annotate;

import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What a {@link Maker} does with one stored view. */
interface ViewWork {
  /** A maker that is open. */
  interface Source extends AutoCloseable {
    /** Starts on a view, given the header of all its parts. */
    ViewWork begin(RowHeader view);

    @Override
    default void close() {}
  }

  /** Takes the next part, before any of its frames. */
  void take(Row part) throws VideoException, IOException;

  boolean wants(int slot) throws VideoException, IOException;

  void show(int slot, SourceFrame frame) throws VideoException, IOException;

  /** Does what is left to do on this thread. */
  void finish() throws VideoException, IOException;

  /** Asks for the answer, unless as many others are outstanding as may be. */
  default boolean tryToAsk() {
    return true;
  }

  /** Says that no more clips are coming for now. */
  default void flush() throws VideoException, IOException {}

  boolean isAnswered();

  /** Returns how long an answer may take by default. */
  Duration patience();

  List<Value> values() throws VideoException, IOException;

  void abandon();
}
