package io.framemill.internal.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Clip;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanDigestTest {
  @Test
  void givesWhatDatasetsOfFormatOneHold() {
    assertThat(PlanDigest.of(48, 0, List.of(Clip.of(5, 0, 47)))).isEqualTo("76845447873f6ac3");
    assertThat(PlanDigest.of(9, 0, List.of(Clip.of(0, 1, 2, 3), Clip.of(4, 5, 6, 7))))
        .isEqualTo("456f5de42044a9ed");
  }
}
