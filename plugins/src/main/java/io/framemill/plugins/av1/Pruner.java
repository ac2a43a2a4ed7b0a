package io.framemill.plugins.av1;

import static io.framemill.plugins.av1.FrameHeader.ALL_SLOTS;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Cuts out of a stream's packets the unwanted frames that nothing which stays is predicted from.
 * What is left is still AV1, and gives the wanted frames unchanged.
 *
 * <p>A packet holds any number of hidden frames, and then one that is shown:
 *
 * <pre>
 * packets  [0] [8 4 2 1] [show 2] [3] [show 4] [6 5] [show 6] [7] [show 8]
 * wanted                                                       x
 * kept     [0] [8 4 2  ]                       [6  ]          [7]
 * </pre>
 *
 * <p>Hidden frames always stay. One whose header is damaged may seem unneeded, and then no decoder
 * would see the damage, while an older picture was shown in its place.
 */
public final class Pruner {
  /**
   * The bytes of one frame in its packet.
   *
   * @param needed whether it stays whatever is wanted
   */
  private record Frame(int start, int end, FrameHeader header, boolean needed) {}

  private Optional<SequenceHeader> sequence = Optional.empty();

  /** Showing a keyframe from its slot fills all other slots too. These may hold one. */
  private int keySlots = ALL_SLOTS;

  /**
   * Prunes the stream's next packets in place, by moving bytes and lowering each buffer's limit.
   *
   * @param wanted takes a packet's place in the list, and tells whether its picture is wanted
   * @param more whether later packets are wanted, which may read any slot
   * @return for each packet, whether it still shows its picture
   */
  public boolean[] prune(List<ByteBuffer> packets, IntPredicate wanted, boolean more) {
    List<List<Frame>> frames = new ArrayList<>();
    packets.forEach(packet -> frames.add(framesOf(packet)));
    boolean[] shows = new boolean[packets.size()];
    int liveSlots = more ? ALL_SLOTS : 0;
    for (int packet = packets.size() - 1; packet >= 0; packet--) {
      List<Frame> kept = new ArrayList<>();
      for (int at = frames.get(packet).size() - 1; at >= 0; at--) {
        Frame frame = frames.get(packet).get(at);
        FrameHeader header = frame.header;
        if (frame.needed
            || (header.writes() & liveSlots) != 0
            || (header.shown() && wanted.test(packet))) {
          liveSlots = (liveSlots & ~header.writes()) | header.reads();
          shows[packet] |= header.shown();
          kept.add(0, frame);
        }
      }
      compact(packets.get(packet), kept);
    }
    return shows;
  }

  private static void compact(ByteBuffer packet, List<Frame> kept) {
    int length = 0;
    for (Frame frame : kept) {
      packet.put(length, packet, frame.start, frame.end - frame.start);
      length += frame.end - frame.start;
    }
    packet.limit(length);
  }

  /** A packet that is not understood stays whole, with all that it may read. */
  private List<Frame> framesOf(ByteBuffer packet) {
    try {
      List<Frame> frames = parse(packet);
      if (frames.stream().filter(frame -> frame.header.shown()).count() == 1) {
        return frames;
      }
    } catch (IndexOutOfBoundsException cutShort) {
      sequence = Optional.empty();
    }
    keySlots = ALL_SLOTS;
    FrameHeader unknown = new FrameHeader(FrameHeader.Kind.INTER, true, ALL_SLOTS, 0);
    return List.of(new Frame(0, packet.limit(), unknown, true));
  }

  /** Units of other kinds, such as metadata, go with the frame that follows them. */
  private List<Frame> parse(ByteBuffer packet) {
    List<Frame> frames = new ArrayList<>();
    boolean configures = false;
    int start = 0;
    for (Obu unit : Obu.in(packet)) {
      if (unit.isSequenceHeader()) {
        sequence = SequenceHeader.read(unit.payload());
        configures = true;
      } else if (unit.startsFrame() && sequence.isPresent()) {
        FrameHeader header = FrameHeader.read(unit.payload(), sequence.get());
        boolean showsKey =
            header.kind() == FrameHeader.Kind.EXISTING && (header.reads() & keySlots) != 0;
        keySlots &= ~header.writes();
        keySlots |= header.kind() == FrameHeader.Kind.KEY ? header.writes() : 0;
        frames.add(new Frame(start, unit.end(), header, configures || showsKey || !header.shown()));
        start = unit.end();
      } else if (unit.continuesFrame() && !frames.isEmpty()) {
        Frame last = frames.remove(frames.size() - 1);
        frames.add(new Frame(last.start, unit.end(), last.header, last.needed));
        start = unit.end();
      }
    }
    return start == packet.limit() ? frames : List.of();
  }
}
