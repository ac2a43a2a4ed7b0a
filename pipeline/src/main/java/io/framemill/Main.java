package io.framemill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.internal.Daemons;
import io.framemill.internal.cli.Cli;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** The command line. */
public final class Main {
  /** Added to the exit status, so that the launcher can tell a verdict from a crash. */
  private static final int ORDERLY_EXIT = 100;

  private static final Duration LAUNCHER_POLL = Duration.ofMillis(100);

  private Main() {}

  /** A launcher that is killed outright cannot pass that on, and would leave the job running. */
  private static void endWith(long launcher) {
    LongSupplier parent = () -> ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
    Daemons.start(
        "launcher",
        () -> {
          // The parent is not the launcher where "java" is itself a script.
          for (long first = parent.getAsLong();
              parent.getAsLong() == first && ProcessHandle.of(launcher).isPresent(); ) {
            LockSupport.parkNanos(LAUNCHER_POLL.toNanos());
          }
          Runtime.getRuntime().halt(1);
        });
  }

  /** Runs a command, and exits with 0 if it is done, 1 if it failed, or 2 if it was wrong. */
  public static void main(String[] words) {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    Optional<Long> launcher = Optional.ofNullable(Long.getLong("framemill.launcher"));
    launcher.ifPresent(Main::endWith);
    System.exit(run(List.of(words), out, err) + (launcher.isPresent() ? ORDERLY_EXIT : 0));
  }

  /** Runs a command in this process, and returns its exit status. */
  public static int run(List<String> words, PrintStream out, PrintStream err) {
    return new Cli(out, err, (pipeline, spec) -> pipeline.apply(Framemill.of(Job.of(spec))))
        .run(words);
  }
}
