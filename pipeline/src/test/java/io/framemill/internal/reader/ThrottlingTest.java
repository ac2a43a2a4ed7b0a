package io.framemill.internal.reader;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.isolate.Supervisor;
import io.framemill.internal.isolate.WorkerSetup;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.video.VideoWorker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrottlingTest {
  @Test
  void timeSpentThrottledIsAddedToTheLimit() throws Exception {
    ClipSettings settings = Flags.parse(new VideoFlags(), List.of("--sampler=all")).settings();
    WorkerSetup<VideoWorker> setup =
        new WorkerSetup<>(
            (deadline, threads) -> new VideoWorker(settings, deadline, threads), 0, 0, null);
    try (Supervisor<VideoWorker> supervisor = new Supervisor<>(setup, false)) {
      // Taking time away shows the same path without a wait.
      assertThatThrownBy(
              () ->
                  supervisor.run(
                      (worker, out) -> {
                        worker
                            .fileOf(VideoRequest.single("synthetic:black", null), true)
                            .throttled(Duration.ofSeconds(-121));
                        return true;
                      },
                      none -> {}))
          .hasMessageContaining("took longer than -1.0 s");
    }
  }
}
