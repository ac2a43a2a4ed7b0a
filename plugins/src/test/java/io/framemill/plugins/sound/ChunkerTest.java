package io.framemill.plugins.sound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class ChunkerTest {
  private static final double PACKET = 1024 / 44_100.0;
  private static final int PACKETS = 2000;

  /** Returns the chunks of a track whose packets' times are off by some seconds each. */
  private static List<Chunk> chunks(IntToDoubleFunction off) {
    Chunker chunker = new Chunker();
    for (int packet = 0; packet < PACKETS; packet++) {
      double inMilliseconds =
          Math.rint(1000 * (packet * PACKET + off.applyAsDouble(packet))) / 1000;
      chunker.add(
          new Chunker.Stamp(
              new Bookmark(packet, packet, 1, packet),
              inMilliseconds,
              packet * PACKET,
              0,
              ByteBuffer.allocate(0),
              false));
    }
    List<Chunk> chunks = chunker.finish(PACKETS, PACKETS * PACKET);
    assertThat(chunks.stream().mapToInt(Chunk::packets).sum()).isEqualTo(PACKETS);
    return chunks;
  }

  private static List<Long> breaks(List<Chunk> chunks) {
    return chunks.stream()
        .filter(chunk -> chunk.counted() == 0)
        .map(chunk -> chunk.first().number())
        .toList();
  }

  @Test
  void roundedAndWaveringTimesBreakNothing() {
    assertThat(breaks(chunks(packet -> 0))).containsExactly(0L);
    assertThat(
            breaks(
                chunks(
                    packet ->
                        packet == PACKETS - 1 ? 0 : (packet % 9) * (packet % 2 - 0.5) * 0.004)))
        .containsExactly(0L);
    assertThat(breaks(chunks(packet -> packet == 700 ? 9000 : 0))).containsExactly(0L);
  }

  @Test
  void aGapOrAnOverlapBreaksAtItsPacketHoweverShortOrCloseToTheNext() {
    assertThat(
            breaks(
                chunks(
                    packet ->
                        (packet >= 500 ? 0.004 : 0)
                            + (packet >= 505 ? 2 : 0)
                            - (packet >= 1995 ? 0.01 : 0))))
        .containsExactly(0L, 500L, 505L, 1995L);
  }

  @Test
  void aClockThatDriftsIsFollowed() {
    assertThat(chunks(packet -> packet * PACKET * 1e-3))
        .allSatisfy(
            chunk ->
                assertThat(chunk.start())
                    .isCloseTo(chunk.first().number() * PACKET * 1.001, within(0.0025)));
  }
}
