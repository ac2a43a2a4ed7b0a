package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.OutputCheck;
import io.framemill.internal.plan.PlanText;
import io.framemill.internal.plan.Preflight;
import io.framemill.internal.report.Summary;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    headerHeading =
        "Example:%n  framemill run --input=videos/ --output=out --recipe='vjepa2 clips=3'%n%n",
    customSynopsis = "framemill run --input=PATH --output=FOLDER [FLAGS]",
    description = "Makes a dataset, or adds what it lacks.",
    footer = "%nAny other flag goes to Beam, such as --runner=FlinkRunner.")
final class RunCommand implements Cli.Action {
  @Mixin RunFlags flags = new RunFlags();

  private final Cli.Graph graph;

  RunCommand(Cli.Graph graph) {
    this.graph = graph;
  }

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    long start = System.nanoTime();
    JobSpec job = flags.job();
    RunnerOptions.check(flags);
    if (RunnerOptions.isInProcess(flags.beam())) {
      WarmUp.libraries(job);
    }
    Optional<Descriptor> finished = Optional.empty();

    try (Closeable lock = lock(job)) {
      try (Progress progress = new Progress(err)) {
        execute(job, progress);
      } finally {
        finished = job.dryRun() ? finished : finishedBy(job);
        finished
            .map(Descriptor::counts)
            .ifPresent(counts -> Summary.of(job.dataset().root(), counts).forEach(err::println));
        finished.map(Descriptor::lastRun).flatMap(Summary::ofUnlisted).ifPresent(err::println);
      }
    }
    if (finished.isEmpty() && !job.dryRun()) {
      throw new JobException(
          "the job ended before "
              + job.dataset().root()
              + " was complete; run the same command again");
    }
    err.println(
        job.dryRun()
            ? "This was a dry run: nothing was written."
            : "Done in " + Words.duration((System.nanoTime() - start) / 1e9) + ".");
    return Cli.DONE;
  }

  private static Closeable lock(JobSpec job) {
    try {
      return job.dryRun() ? () -> {} : job.dataset().lock();
    } catch (IOException e) {
      throw new UsageException(
          "--output: cannot use " + job.dataset().root() + " as a folder: " + Words.cause(e));
    }
  }

  private static Optional<Descriptor> finishedBy(JobSpec job) {
    try {
      return job.dataset()
          .descriptor()
          .filter(
              descriptor ->
                  descriptor.lastRun() != null && descriptor.lastRun().name().equals(job.run()));
    } catch (IOException | UsageException e) {
      return Optional.empty();
    }
  }

  private void execute(JobSpec job, Progress progress) throws IOException {
    Launch launch = new Launch(flags.beam());
    graph.addTo(launch.pipeline(), job);
    try {
      if (!RunnerOptions.isInProcess(flags.beam())) {
        // A cluster would repeat the step that refuses other settings, for minutes, before it said
        // so.
        OutputCheck.pass(job, progress::note);
        progress.poll(() -> showPlan(job, progress));
      }
      PipelineResult result = launch.await(job.run(), progress);
      if (job.dryRun() && !progress.hasPlan()) {
        progress.note("Plan: " + counters(result));
      }
    } finally {

      showPlan(job, progress);
    }
  }

  /** A job on other machines leaves its plan in the dataset. */
  private static void showPlan(JobSpec job, Progress progress) {
    try {
      if (!progress.hasPlan() && !job.dryRun()) {
        Preflight.totals(job.dataset(), job.run())
            .ifPresent(totals -> progress.note(PlanText.of(totals)));
      }
    } catch (IOException e) {
      // The job itself reports a folder that cannot be read.
    }
  }

  private static String counters(PipelineResult result) {
    Iterable<MetricResult<Long>> counters = result.metrics().allMetrics().getCounters();
    return StreamSupport.stream(counters.spliterator(), false)
        .filter(
            counter ->
                counter
                    .getName()
                    .getName()
                    .matches("videos_to_decode|(rows|bytes)_planned|failed_.*"))
        .map(counter -> counter.getName().getName() + "=" + counter.getAttempted())
        .sorted()
        .collect(joining(", "));
  }
}
