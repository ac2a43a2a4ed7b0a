package io.framemill.internal.cli;

import io.framemill.internal.Daemons;
import io.framemill.internal.beam.Steps;
import io.framemill.internal.pass.ResizeRehearsal;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.shard.CountingStream;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Does on other cores what a run would otherwise wait for when it first needs it. */
final class WarmUp {
  private static final int MANY_CORES = 4;

  private interface Work {
    void run() throws VideoException, IOException;
  }

  private WarmUp() {}

  /** Starts Beam, which studies all its options and generates code, while the flags are read. */
  static void beam() {
    start(PipelineOptionsFactory::getRegisteredOptions);
    start(Steps::generateCode);
  }

  /** Loads the native libraries and the shard format's classes, and has the kernel compiled. */
  static void libraries(JobSpec job) {
    start(
        () -> {
          job.settings().decoderChain().versions();
          job.format()
              .writer(new CountingStream(OutputStream.nullOutputStream()), job.settings().schema())
              .finish();
        });
    // On few cores the compiler keeps up, and none is free. A user's plugin is shown only real
    // videos.
    if (job.cores() >= MANY_CORES && job.settings().pluginJars().isEmpty() && !job.isolate()) {
      start(() -> ResizeRehearsal.run(job.settings().recipe(Map.of())));
    }
  }

  private static void start(Work work) {
    Daemons.start(
        "warm-up",
        () -> {
          try {
            work.run();
          } catch (VideoException | IOException | RuntimeException | LinkageError e) {
            // Whatever is wrong here goes wrong again in the job, which reports it.
          }
        });
  }
}
