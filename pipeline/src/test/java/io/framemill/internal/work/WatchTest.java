package io.framemill.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.config.Flags;
import io.framemill.internal.config.Settings;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static String limitAfterThrottling(String flag) {
    Watch watch = new Watch(Settings.of(Flags.parse(List.of("--sampler=all", flag))), () -> 1);
    watch.throttled(Duration.ofMinutes(4));
    return watch.timeout().getMessage();
  }

  @Test
  void throttlingExtendsTheDefaultLimitButNotTheUsersOwn() {
    assertThat(limitAfterThrottling("--seed=0")).contains("0:06:00");
    assertThat(limitAfterThrottling("--videoTimeoutSeconds=30")).contains("30.0 s");
  }
}
