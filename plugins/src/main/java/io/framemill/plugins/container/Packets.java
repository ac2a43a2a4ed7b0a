package io.framemill.plugins.container;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_NEW_EXTRADATA;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_DISCARD;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_get_side_data;

import io.framemill.spi.Limits;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** What is known of each packet of a track, numbered in the order in which they are decoded. */
public final class Packets {
  /** A fact about a packet. */
  public enum Trait {
    /** The container calls it a keyframe. */
    KEY,
    /** An edit list cuts its picture. */
    DISCARDED,
    /** See {@link Bitstream#isIrregular}. */
    IRREGULAR,
    /** See {@link Bitstream#configures}. */
    CONFIGURES,
    /** See {@link Bitstream#retags}. An MP4's tables do not tell it. */
    RETAGS,
    /** The container changes the codec's setup here. It says so once, so a seek can miss it. */
    NEW_SETUP,
    /** See {@link Bitstream#isSkippedAfterSplice}. */
    SKIPPED_AFTER_SPLICE
  }

  /** A sample this small holds no picture, only something like an end-of-sequence mark. */
  private static final int MAX_EMPTY_SAMPLE_BYTES = 7;

  private final Map<Trait, BitSet> traits = new EnumMap<>(Trait.class);
  private long[] shownAt = new long[64];
  private long[] decodedAt = new long[64];
  private long[] positions = new long[64];
  private int[] sizes = new int[64];
  private int[] durations = new int[64];
  private int count;

  private Packets() {
    for (Trait trait : Trait.values()) {
      traits.put(trait, new BitSet());
    }
  }

  /**
   * Reads a demuxer from its start to its end.
   *
   * @param blind whether to fetch no bytes after the first packet; the demuxer is then spoilt
   */
  static Packets scan(Demuxer demuxer, boolean blind) throws VideoException, IOException {
    Packets packets = new Packets();

    Bitstream bitstream = Bitstream.of(demuxer.stream().codecpar());
    while (demuxer.next()) {
      packets.add(demuxer.packet(), bitstream, blind);
      if (blind) {
        demuxer.goBlind();
      }
    }
    packets.setCapacity(packets.count);
    return packets;
  }

  private void add(AVPacket packet, Bitstream bitstream, boolean blind) throws VideoException {
    Limits.checkFrames(count + 1L);
    if (count == sizes.length) {
      setCapacity(count + count / 2);
    }
    shownAt[count] = packet.pts();
    decodedAt[count] = packet.dts();
    positions[count] = packet.pos();
    sizes[count] = packet.size();
    durations[count] = (int) Math.max(0, Math.min(Integer.MAX_VALUE, packet.duration()));

    boolean key = (packet.flags() & AV_PKT_FLAG_KEY) != 0;
    mark(Trait.KEY, key);
    mark(Trait.DISCARDED, (packet.flags() & AV_PKT_FLAG_DISCARD) != 0);
    mark(Trait.NEW_SETUP, count > 0 && bringsNewSetup(packet));
    if (blind && count > 0) {
      // A muxer that leaves settings in the first packet may have left them in any keyframe.
      mark(Trait.CONFIGURES, key && has(0, Trait.CONFIGURES));
      mark(
          Trait.IRREGULAR, sizes[count] <= MAX_EMPTY_SAMPLE_BYTES && bitstream instanceof NalUnits);
    } else {
      ByteBuffer bytes = Bitstream.bytes(packet);
      mark(Trait.CONFIGURES, bitstream.configures(bytes, key));
      mark(Trait.RETAGS, bitstream.retags(bytes));
      mark(Trait.IRREGULAR, bitstream.isIrregular(bytes));
      mark(Trait.SKIPPED_AFTER_SPLICE, bitstream.isSkippedAfterSplice(bytes));
      bitstream.noteDecoded(bytes);
    }
    count++;
  }

  public static boolean bringsNewSetup(AVPacket packet) {
    return packet.side_data_elems() > 0
        && av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, null) != null;
  }

  private void mark(Trait trait, boolean holds) {
    requireNonNull(traits.get(trait)).set(count, holds);
  }

  private void setCapacity(int capacity) {
    shownAt = Arrays.copyOf(shownAt, capacity);
    decodedAt = Arrays.copyOf(decodedAt, capacity);
    positions = Arrays.copyOf(positions, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
    durations = Arrays.copyOf(durations, capacity);
  }

  public int count() {
    return count;
  }

  public boolean has(int packet, Trait trait) {
    return requireNonNull(traits.get(trait)).get(packet);
  }

  public boolean any(Trait trait) {
    return !requireNonNull(traits.get(trait)).isEmpty();
  }

  /** Returns its presentation time in the track's units, or {@code AV_NOPTS_VALUE}. */
  public long shownAt(int packet) {
    return shownAt[packet];
  }

  /** Returns its decoding time in the track's units, or {@code AV_NOPTS_VALUE}. */
  public long decodedAt(int packet) {
    return decodedAt[packet];
  }

  /** Returns where in the file it starts, or -1. */
  public long position(int packet) {
    return positions[packet];
  }

  public int size(int packet) {
    return sizes[packet];
  }

  /** Returns how long it is shown in the track's units, or 0. */
  public int duration(int packet) {
    return durations[packet];
  }

  /** Returns whether some packets last half as long as others, as single fields among frames do. */
  public boolean hasHalfLengthPackets() {
    IntSummaryStatistics lengths =
        Arrays.stream(durations).filter(duration -> duration > 0).summaryStatistics();
    return lengths.getCount() > 0
        && 2L * lengths.getMin() <= lengths.getMax() + 1L
        && lengths.getMin() < lengths.getMax();
  }

  /** Returns whether the packets, by their times, may leave part of a span of ticks uncovered. */
  public boolean leaveGapsIn(double span) {
    long[] times = Arrays.stream(shownAt).sorted().toArray();
    long[] steps =
        IntStream.range(1, count).mapToLong(i -> times[i] - times[i - 1]).sorted().toArray();
    if (steps.length == 0) {
      return true;
    }
    double slack = 1.5 * steps[0];
    return span <= 0 || steps[steps.length - 1] > slack || times[count - 1] + slack < span;
  }

  /** Returns whether a packet that was just read is the one with this number. */
  boolean matches(int packet, AVPacket read) {
    return positions[packet] == read.pos()
        && sizes[packet] == read.size()
        && shownAt[packet] == read.pts();
  }

  /** Returns whether most have the size of the largest. The others may stand for dropped frames. */
  public boolean haveFixedSize() {
    int largest = Arrays.stream(sizes, 0, count).max().orElse(0);
    return 2 * Arrays.stream(sizes, 0, count).filter(size -> size == largest).count() > count;
  }
}
