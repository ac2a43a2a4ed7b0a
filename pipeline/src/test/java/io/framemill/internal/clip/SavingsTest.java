package io.framemill.internal.clip;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SavingsTest {
  @Test
  void adviceIsGivenOnceAndOnlyForMuchWork() {
    long cost = 1_500_000_000L;
    Savings one = new Savings(0, 0, Map.of("install it", cost));
    assertThat(one.adviceFor(cost)).isEmpty();
    assertThat(one.plus(one).adviceFor(2 * cost)).containsExactly("install it");
    assertThat(one.plus(one).adviceFor(100 * cost)).isEmpty();
  }
}
