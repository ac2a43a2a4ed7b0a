package io.framemill;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plan.JobSpec;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * One run of a job, described by the flags of {@code framemill run}. Give the same instance to all
 * transforms of one pipeline, and make a new one for the next.
 */
public final class Job implements Serializable {
  private static final long serialVersionUID = 1;

  /** Assumed where a cluster's options do not say how large it is. */
  private static final int DEFAULT_CLUSTER_CORES = 64;

  private static final int CORES_A_WORKER = 4;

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

  /** Returns the job as it runs on a pipeline's runner. */
  JobSpec on(Pipeline pipeline) {
    PipelineOptions options = pipeline.getOptions();
    if (options.getRunner().getSimpleName().equals("DirectRunner")) {
      return spec;
    }
    // As JSON, because each runner's options class comes only with that runner.
    JsonNode values = new ObjectMapper().valueToTree(options).path("options");
    int workers = Math.max(values.path("maxNumWorkers").asInt(), values.path("numWorkers").asInt());
    int cores = Math.max(values.path("parallelism").asInt(), CORES_A_WORKER * workers);
    return spec.forCluster(cores > 0 ? cores : DEFAULT_CLUSTER_CORES);
  }
}
