package io.framemill.internal.cli;

import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.report.Verifier;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    customSynopsis = "framemill verify DATASET [FLAGS]",
    description = "Checks a dataset's checksums, rows, added columns, ledger and counts.")
final class VerifyCommand implements Cli.Action {
  private static final int MAX_PROBLEMS = 100;

  /** What {@code framemill.verify} returns in Python. */
  private record Verification(long problemCount, List<String> problems) {}

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    Dataset dataset = common.dataset();
    AtomicLong problems = new AtomicLong();
    List<String> first = new ArrayList<>();
    Verifier.verify(
        dataset,
        problem -> {
          if (problems.incrementAndGet() <= MAX_PROBLEMS) {
            out.println(problem);
            first.add(problem);
          }
        });
    common.answer(new Verification(problems.get(), first));
    if (problems.get() > 0) {
      throw new JobException(dataset.root() + " has " + Words.count(problems.get(), "problem"));
    }
    out.println(dataset.root() + " is sound: its checksums, rows, ledger and counts agree.");
    return Cli.DONE;
  }
}
