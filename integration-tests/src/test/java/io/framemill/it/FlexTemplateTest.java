package io.framemill.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.templates.FlexTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlexTemplateTest {
  @TempDir Path folder;

  @Test
  void theMainClassStagesItsJarsWritesTheJobAndReturns() throws Exception {
    try (FakeStorage storage = new FakeStorage()) {
      Object[] fromTheLauncher = {
        "--runner=DataflowRunner",
        "--project=my-project",
        "--region=us-central1",
        "--jobName=j",
        "--templateLocation=gs://bkt/staging/job_object",
        "--stagingLocation=gs://bkt/staging",
        "--tempLocation=gs://bkt/tmp",
        "--serviceAccount=worker@p.example",
        "--labels={\"goog-dataflow-provided-template-type\":\"flex\"}"
      };
      Object[] onLoopback = {
        storage.flag(),
        "--dataflowEndpoint=" + storage.url(),
        "--credentialFactoryClass=org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory",
        "--pathValidatorClass=org.apache.beam.sdk.extensions.gcp.storage.NoopPathValidator",
        "--gcsUploadBufferSizeBytes=8388608"
      };
      storage.put("plugins/traps.jar", Files.readAllBytes(Traps.jar(folder.resolve("traps.jar"))));
      Object[] parameters = {
        "--input=gs://bkt/videos",
        "--output=gs://bkt/out",
        "--sampler=wild",
        "--plugins=gs://bkt/plugins",
        "--gpu=nvidia-l4",
        "--sdkContainerImage=registry.example/worker:1",
        "--experiments=enable_lull_logging",
        "--limit="
      };
      Run.process(Run.java(FlexTemplate.class.getName(), fromTheLauncher, onLoopback, parameters))
          .expect(0);

      JsonNode job = Json.MAPPER.readTree(storage.objects.get("staging/job_object").bytes());
      JsonNode pool = job.at("/environment/workerPools/0");
      assertThat(job.at("/environment/experiments").toString())
          .contains("use_runner_v2", "enable_lull_logging");
      assertThat(pool.findValuesAsText("containerImage")).containsOnly("registry.example/worker:1");
      assertThat(storage.objects.keySet())
          .anyMatch(name -> name.matches("staging/traps.*jar"))
          .anyMatch(name -> name.matches("staging/ffmpeg.*linux.*jar|staging/ffmpeg.*macosx.*jar"));
      assertThat(storage.objects.keySet())
          .as("the job itself makes the dataset")
          .noneMatch(name -> name.startsWith("out/"));

      String address = job.at("/environment/sdkPipelineOptions/options/pipelineUrl").asText();
      checkSteps(storage.objects.get(address.substring("gs://bkt/".length())).bytes());
    }
  }

  private static void checkSteps(byte[] pipeline) throws IOException {
    var graph =
        org.apache.beam.model.pipeline.v1.RunnerApi.Pipeline.parseFrom(pipeline).getComponents();
    Map<String, String> hintsByStep = new TreeMap<>();
    for (var step : graph.getTransformsMap().values()) {
      if (step.getSubtransformsCount() == 0 && !step.getEnvironmentId().isEmpty()) {
        var hints =
            graph.getEnvironmentsOrThrow(step.getEnvironmentId()).getResourceHintsMap().values();
        hintsByStep.put(
            step.getUniqueName(),
            hints.stream().map(hint -> hint.toStringUtf8()).collect(joining()));
      }
    }
    assertThat(String.join(" ", hintsByStep.keySet()))
        .contains(
            "ReadVideos/ListInput",
            "SampleFrames/Sample",
            "WriteLedger/WriteFiles",
            "WriteLedger/Finish");
    hintsByStep.values().removeIf(String::isEmpty);
    assertThat(hintsByStep.keySet()).singleElement().asString().contains("DecodeResizeWrite");
    assertThat(hintsByStep.values())
        .containsExactly("type:nvidia-l4;count:1;install-nvidia-driver");
  }
}
