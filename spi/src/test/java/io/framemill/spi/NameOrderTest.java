package io.framemill.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.internal.NameOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class NameOrderTest {
  @Test
  void numbersGoByValue() {
    for (String line :
        List.of(
            "f2.png f10.png g1.png",
            "-10 -2 0 007 8",
            "t0.25 t0.5 t1",
            "v1.2.9 v1.2.10 v1.10.0",
            "a/2 a/10 a-b/1",
            "a-1 a-2",
            "s1.9 s1.10 s2.1",
            "a.mp4.6.png a.mp4.11.png",
            "1.25 1.5 2.0",
            "9 123456789012345678901234567890")) {
      List<String> names = new ArrayList<>(List.of(line.split(" ", -1)));
      Collections.reverse(names);
      assertThat(String.join(" ", NameOrder.sorted(names, name -> name))).isEqualTo(line);
    }
  }
}
