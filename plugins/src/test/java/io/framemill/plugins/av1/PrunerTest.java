package io.framemill.plugins.av1;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Headers are written out bit by bit, with a letter for pixels, to reach what encoders rarely do.
 */
class PrunerTest {
  /** One operating point, 16 by 16, no screen tools, and order hints of one bit. */
  private static final byte[] SEQUENCE =
      unit(
          1,
          "00000 0 0 00000 000000000000 00000 0011 0011 1111 1111 0 0000000 1 00 00 000 000 0000",
          ' ');

  private static final byte[] KEY = packet(SEQUENCE, unit(6, "0 00 1 0 0 0", 'K'));

  private static byte[] unit(int type, String fields, char name) {
    String bits = fields.replace(" ", "");
    int size = (bits.length() + 7) / 8;
    ByteBuffer unit =
        ByteBuffer.allocate(size + 3).put((byte) (type << 3 | 2)).put((byte) (size + 1));
    for (int at = 0; at < size; at++) {
      unit.put((byte) Integer.parseInt((bits + "0000000").substring(8 * at, 8 * at + 8), 2));
    }
    return unit.put((byte) name).array();
  }

  private static String bits(int value, int count) {
    return Integer.toBinaryString(value | 1 << count).substring(1);
  }

  /** Returns a frame that reads one slot, or all by short signalling if that is -1. */
  private static byte[] inter(char name, boolean shown, int reads, int writesMask) {
    String references = reads < 0 ? "1" : "0" + bits(reads, 3).repeat(7);
    return unit(
        6, "0 01" + (shown ? "1" : "01") + "0 0 0 0 000" + bits(writesMask, 8) + references, name);
  }

  private static byte[] show(char name, int slot) {
    return unit(3, "1" + bits(slot, 3), name);
  }

  private static byte[] packet(byte[]... units) {
    ByteBuffer packet = ByteBuffer.allocate(Stream.of(units).mapToInt(unit -> unit.length).sum());
    Stream.of(units).forEach(packet::put);
    return packet.array();
  }

  /** Returns the names of the frames that stay. */
  private static String prune(int wanted, boolean more, byte[]... stream) {
    List<ByteBuffer> packets =
        Arrays.stream(stream).map(it -> ByteBuffer.wrap(it.clone())).toList();
    assertThat(new Pruner().prune(packets, packet -> packet == wanted, more)[wanted]).isTrue();
    return packets.stream()
        .flatMap(packet -> Obu.in(packet).stream())
        .filter(Obu::startsFrame)
        .map(unit -> Character.toString(unit.payload().get(unit.payload().limit() - 1)))
        .collect(joining());
  }

  private static final byte[][] GROUP = {
    KEY,
    packet(inter('A', false, 0, 1 << 1), inter('B', false, 1, 1 << 2), inter('c', true, 2, 0)),
    show('b', 2),
    inter('d', true, 1, 1 << 3),
    show('a', 1)
  };

  @Test
  void keepsHiddenFramesAndWhatAWantedFrameIsPredictedFrom() {
    assertThat(prune(1, false, GROUP)).isEqualTo("KABc");
    assertThat(prune(2, false, GROUP)).isEqualTo("KABb");
    assertThat(prune(3, false, GROUP)).isEqualTo("KABd");
    assertThat(prune(4, false, GROUP)).isEqualTo("KABa");
  }

  @Test
  void leavesOutAFrameThatOnlyUnwantedOnesArePredictedFrom() {
    byte[][] stream = {
      KEY, inter('a', true, 0, 1 << 1), inter('b', true, 1, 0), inter('c', true, 0, 0)
    };
    assertThat(prune(2, false, stream)).isEqualTo("Kab");
    assertThat(prune(3, false, stream)).isEqualTo("Kc");
  }

  @Test
  void fillsAllSlotsForPacketsThatAreStillToCome() {
    assertThat(prune(4, true, GROUP)).isEqualTo("KABda");
  }

  @Test
  void shortSignallingMayReadAnySlot() {
    assertThat(prune(2, false, KEY, inter('a', true, 0, 1 << 5), inter('b', true, -1, 0)))
        .isEqualTo("Kab");
  }

  @Test
  void showingAHiddenKeyframeFillsAllSlots() {
    byte[] hiddenKey = unit(6, "0 00 0 1 0 0 0 0" + bits(1 << 1, 8), 'H');
    assertThat(
            prune(
                3,
                false,
                KEY,
                packet(hiddenKey, inter('a', true, 0, 0)),
                show('h', 1),
                inter('b', true, 4, 0)))
        .isEqualTo("KHhb");
  }

  @Test
  void aPacketThatIsNotUnderstoodKeepsAllThatItMayRead() {
    byte[] cutShort = {0x32, 0x7f, 0};
    assertThat(prune(3, false, KEY, inter('a', true, 0, 1 << 5), cutShort, inter('b', true, 0, 0)))
        .isEqualTo("Kab");
  }
}
