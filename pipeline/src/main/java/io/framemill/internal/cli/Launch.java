package io.framemill.internal.cli;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.beam.NappingPool;
import io.framemill.internal.flags.BeamFlags;
import java.io.Closeable;
import java.io.IOException;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;

/** A pipeline that a command builds, starts and waits for. */
record Launch(BeamFlags flags, Pipeline pipeline) {
  /** Makes an empty pipeline, or refuses one of Beam's flags. */
  Launch(BeamFlags flags) {
    this(flags, Pipeline.create(RunnerOptions.withoutWaiting(flags)));
  }

  /** Runs it to its end. Those of its steps that are in this process report as they go. */
  PipelineResult await(String run, Reporter progress) throws IOException {
    String runner = RunnerOptions.runner(flags);
    if (!RunnerOptions.isInProcess(flags)) {
      progress.note(
          "Submitting the job to " + runner + ". It goes on there if this command is stopped.");
    }
    try (Closeable listening = BeamReporter.listen(run, progress)) {
      PipelineResult result = pipeline.run();
      if (runner.equals("DirectRunner")) {
        NappingPool.install(result);
      }
      PipelineResult.State state = result.waitUntilFinish();
      if (state != PipelineResult.State.DONE) {
        throw new JobException("the job ended as " + state + "; the runner's logs say why");
      }
      return result;
    }
  }
}
