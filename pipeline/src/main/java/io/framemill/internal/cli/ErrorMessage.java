package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What to tell the user of an exception, however many layers a runner has wrapped it in. */
record ErrorMessage(int status, String message) {
  /** A cluster may hand back only an exception's text. */
  private static final Pattern OWN =
      Pattern.compile(
          "("
              + Pattern.quote(UsageException.class.getName())
              + "|"
              + Pattern.quote(JobException.class.getName())
              + "): (.*)");

  /** The compression libraries, which Beam and Parquet use, unpack into the temporary folder. */
  private static final Pattern NOT_UNPACKED =
      Pattern.compile(
          "no snappyjava in|org\\.xerial\\.snappy\\.SnappyNative|libsnappyjava|libzstd-jni");

  private static final Pattern NOT_LINKED = Pattern.compile("UnsatisfiedLinkError: (.*)");

  static ErrorMessage of(Throwable thrown) {
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(50).toList();
    for (Throwable link : chain) {
      Matcher own = OWN.matcher(link.toString());
      if (own.find()) {
        return new ErrorMessage(
            own.group(1).equals(UsageException.class.getName()) ? Cli.WRONG_USAGE : Cli.FAILED,
            own.group(2));
      }
    }
    for (Throwable link : chain) {
      if (link instanceof VideoException verdict) {
        return new ErrorMessage(Cli.FAILED, verdict.reason() + ": " + verdict.getMessage());
      }
      if (NOT_UNPACKED.matcher(link.toString()).find()) {
        return new ErrorMessage(
            Cli.FAILED,
            "a native library for compression cannot be unpacked and run; "
                + Words.temporaryFolderAdvice());
      }
      Matcher unlinked = NOT_LINKED.matcher(link.toString());
      if (unlinked.find()) {
        return new ErrorMessage(Cli.FAILED, unlinked.group(1));
      }
      if (link instanceof OutOfMemoryError) {
        return new ErrorMessage(
            Cli.FAILED,
            "memory ran out; raise the heap, as in FRAMEMILL_JAVA_OPTS=-Xmx8g, and run the same"
                + " command again");
      }
      if (link instanceof IOException failure) {
        return new ErrorMessage(Cli.FAILED, Words.cause(failure));
      }
    }
    return new ErrorMessage(
        Cli.FAILED,
        chain.get(chain.size() - 1).toString().lines().findFirst().orElse("")
            + " (--verbose shows where)");
  }
}
