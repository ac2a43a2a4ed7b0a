package io.framemill.templates;

import io.framemill.Framemill;
import io.framemill.Job;
import io.framemill.internal.cli.RunnerOptions;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import java.util.List;
import org.apache.beam.sdk.Pipeline;

/**
 * The Flex Template's main class. It returns once the job is submitted; the job finishes itself.
 */
public final class FlexTemplate {
  private FlexTemplate() {}

  /** Takes the flags of {@code framemill run}, and those that Dataflow's launcher adds. */
  public static void main(String[] words) {
    RunFlags flags = Flags.parse(new RunFlags(), List.of(words));
    Job job = Job.of(flags.ownWords().toArray(String[]::new));
    Pipeline pipeline = Pipeline.create(RunnerOptions.of(flags));
    pipeline.apply(Framemill.of(job));
    pipeline.run();
  }
}
