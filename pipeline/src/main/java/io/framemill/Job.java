package io.framemill;

import io.framemill.internal.beam.Cluster;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plan.JobSpec;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.Pipeline;

/**
 * One run of a job, described by the flags of {@code framemill run}. Give the same instance to all
 * transforms of one pipeline, and make a new one for the next.
 */
public final class Job implements Serializable {
  private static final long serialVersionUID = 1;

  private final JobSpec spec;

  private Job(JobSpec spec) {
    this.spec = spec;
  }

  /**
   * Reads flags such as {@code --input=videos}. Beam's own go into the pipeline's options instead.
   *
   * @throws UsageException if one is unknown or wrong
   */
  public static Job of(String... flags) {
    RunFlags parsed = Flags.parse(new RunFlags(), List.of(flags));
    parsed.refuseBeamFlags();
    return new Job(parsed.job());
  }

  static Job of(JobSpec spec) {
    return new Job(spec);
  }

  /** Returns the job as it runs on a pipeline's runner, which is told to stage its plugins. */
  JobSpec on(Pipeline pipeline) {
    Cluster.stage(pipeline, spec.settings().pluginJars());
    return Cluster.runs(pipeline) ? spec.forCluster(Cluster.cores(pipeline)) : spec;
  }
}
