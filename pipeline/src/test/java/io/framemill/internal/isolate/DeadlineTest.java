package io.framemill.internal.isolate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadlineTest {
  private static String limitAfterMoreWork(double fixedSeconds) {
    Deadline deadline = new Deadline(fixedSeconds);
    deadline.allow(240);
    return deadline.timeout().getMessage();
  }

  @Test
  void moreWorkExtendsTheDefaultLimitButNotTheUsersOwn() {
    assertThat(limitAfterMoreWork(0)).contains("0:06:00");
    assertThat(limitAfterMoreWork(30)).contains("30.0 s");
  }

  @Test
  void eachVideoStartsWithTheBaseLimit() {
    Deadline deadline = new Deadline(0);
    deadline.allow(240);
    deadline.restart();
    assertThat(deadline.timeout()).hasMessageContaining("0:02:00");
  }

  @Test
  void anExcuseAllowsOnlyTheTimeThatItTook() {
    Deadline deadline = new Deadline(0);
    try (Deadline.Excuse model = deadline.excuse(6000)) {
      assertThat(deadline.secondsLeft()).isGreaterThan(6000);
    }
    assertThat(deadline.secondsLeft()).isLessThan(121);
  }
}
