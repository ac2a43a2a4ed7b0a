package io.framemill.internal.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedCoresTest {
  private static final long SECOND = 1_000_000_000;

  private double load;
  private long now;
  private final SharedCores cores = new SharedCores(16, () -> load, () -> now);

  private int borrowAllAt(double busy) {
    load = busy;
    now += SECOND;
    int borrowed = 0;
    while (cores.borrow()) {
      borrowed++;
    }
    return borrowed;
  }

  @Test
  void onlyIdleCoresAreLentAndAQuarterStaysFree() {
    assertThat(borrowAllAt(1)).isZero();
    assertThat(borrowAllAt(0.5)).isEqualTo(4);
    assertThat(borrowAllAt(0.75)).isZero();
    cores.giveBack();
    assertThat(cores.borrow()).isTrue();
  }

  @Test
  void coresThatComeBackUnderLoadAreNotLentAgain() {
    borrowAllAt(0.5);
    borrowAllAt(1);
    IntStream.range(0, 4).forEach(core -> cores.giveBack());
    assertThat(cores.borrow()).isFalse();
  }

  @Test
  void borrowersThatLeaveTheirCoresIdleGetNoMoreThanThereAre() {
    assertThat(borrowAllAt(0) + borrowAllAt(0)).isEqualTo(12);
  }

  @Test
  void aDeviceIsForgottenOnceItTakesNoReads() {
    assertThat(cores.deviceIsInUse()).isFalse();
    cores.deviceTookARead();
    assertThat(cores.deviceIsInUse()).isTrue();
    now += 60 * SECOND;
    assertThat(cores.deviceIsInUse()).isFalse();
  }
}
