package io.framemill.internal.isolate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ChildMemoryTest {
  private static final long GIB = 1 << 30;

  @Test
  void theBudgetIsTheParentsHeapOrWhatTheMachineHasBesideIt() {
    assertThat(ChildMemory.budgetMiB(2 * GIB, 32 * GIB)).isEqualTo(2048);
    assertThat(ChildMemory.budgetMiB(22 * GIB, 32 * GIB)).isEqualTo(10_240);
  }

  @Test
  void aChildWaitsForRoomUnlessOthersWaitForIt() throws Exception {
    ChildMemory memory = new ChildMemory(2500);
    ChildMemory.Lease first = memory.take(1024, null);
    memory.take(1024, null);
    FutureTask<ChildMemory.Lease> third = new FutureTask<>(() -> memory.take(1024, null));
    Thread thread = new Thread(third);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    memory.take(1024, "second step");
    memory.take(1024, "third step").close();
    assertThat(third).isNotDone();
    first.close();
    assertThat(third.get()).isNotNull();
  }

  @Test
  void oneChildFitsInAnyBudget() throws Exception {
    assertThat(new ChildMemory(100).take(1024, null)).isNotNull();
  }
}
