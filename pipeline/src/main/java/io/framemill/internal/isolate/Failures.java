package io.framemill.internal.isolate;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Gives whatever ended the work on a video its reason. */
public final class Failures {
  private Failures() {}

  public static VideoException of(Throwable thrown) {
    if (thrown instanceof VideoException verdict) {
      return verdict;
    }
    if (thrown instanceof NoSuchFileException absent) {
      return new VideoException(
          Reason.MISSING, Words.cause(absent) + "; check the path, and --videoRoot", thrown);
    }
    if (thrown instanceof ArchiveException fault) {
      return new VideoException(fault.reason(), Words.cause(fault), thrown);
    }
    if (thrown instanceof IOException failure) {
      return new VideoException(
          Reason.IO,
          "it cannot be read: " + Words.cause(failure) + "; run again to retry it",
          thrown);
    }
    if (thrown instanceof UsageException) {
      return new VideoException(Reason.BAD_PARAMS, String.valueOf(thrown.getMessage()), thrown);
    }
    if (thrown instanceof OutOfMemoryError) {
      return new VideoException(
          Reason.TOO_LARGE,
          "memory ran out ("
              + thrown.getMessage()
              + "); lower --maxRecordMiB or raise the heap, then pass --retryFailed",
          thrown);
    }
    return new VideoException(
        Reason.PLUGIN_ERROR,
        "the work on it ended in " + thrown + "; --verbose shows where",
        thrown);
  }
}
