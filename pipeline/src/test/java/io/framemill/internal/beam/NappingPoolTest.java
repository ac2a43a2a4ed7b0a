package io.framemill.internal.beam;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Impulse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class NappingPoolTest {
  private static final CountDownLatch NAPPED = new CountDownLatch(1);

  /** This fails if a new version of Beam submits its driver in another way. */
  @Test
  @Timeout(60)
  void theDriverNapsWhileAStepRunsAndTheJobStillEnds() throws InterruptedException {
    Pipeline pipeline =
        Pipeline.create(
            PipelineOptionsFactory.fromArgs("--blockOnRun=false", "--targetParallelism=2")
                .create());
    Steps.map("Wait", pipeline.apply(Impulse.create()), VoidCoder.of(), (any, out) -> awaitNap());
    PipelineResult result = pipeline.run();
    NappingPool.install(result);
    try {
      while (Thread.getAllStackTraces().values().stream()
          .flatMap(Arrays::stream)
          .noneMatch(frame -> frame.getMethodName().equals("napWhileOthersRun"))) {
        Thread.sleep(1);
      }
    } finally {
      NAPPED.countDown();
    }
    assertThat(result.waitUntilFinish()).isEqualTo(PipelineResult.State.DONE);
  }

  private static void awaitNap() {
    try {
      NAPPED.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
