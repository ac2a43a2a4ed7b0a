package io.framemill.internal.beam;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.FileStagingOptions;
import org.apache.beam.sdk.util.construction.resources.PipelineResources;

/** What a job has to know of any runner but the DirectRunner, and do for it. */
public final class Cluster {
  /** Assumed where a cluster's options do not say how large it is. */
  private static final int DEFAULT_CORES = 64;

  private static final int CORES_A_WORKER = 4;

  private Cluster() {}

  public static boolean runs(Pipeline pipeline) {
    return !pipeline.getOptions().getRunner().getSimpleName().equals("DirectRunner");
  }

  public static int cores(Pipeline pipeline) {
    // As JSON, because each runner's options class comes only with that runner.
    JsonNode values = new ObjectMapper().valueToTree(pipeline.getOptions()).path("options");
    int workers = Math.max(values.path("maxNumWorkers").asInt(), values.path("numWorkers").asInt());
    int cores = Math.max(values.path("parallelism").asInt(), CORES_A_WORKER * workers);
    return cores > 0 ? cores : DEFAULT_CORES;
  }

  /** Has plugin jars sent to the workers, beside those of the class path. */
  public static void stage(Pipeline pipeline, List<String> pluginJars) {
    if (pluginJars.isEmpty() || !runs(pipeline)) {
      return;
    }
    FileStagingOptions options = pipeline.getOptions().as(FileStagingOptions.class);
    List<String> own =
        requireNonNullElseGet(
            options.getFilesToStage(),
            () ->
                PipelineResources.detectClassPathResourcesToStage(
                    Cluster.class.getClassLoader(), options));
    options.setFilesToStage(
        Stream.concat(own.stream(), pluginJars.stream())
            .distinct()
            .collect(toCollection(ArrayList::new)));
  }
}
