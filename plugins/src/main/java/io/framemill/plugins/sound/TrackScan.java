package io.framemill.plugins.sound;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AC3;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_DTS;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_EAC3;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MP2;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MP3;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_OPUS;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_NEW_EXTRADATA;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_SKIP_SAMPLES;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_DISCARD;
import static org.bytedeco.ffmpeg.global.avcodec.av_get_exact_bits_per_sample;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_side_data_get;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.Edit;
import io.framemill.spi.VideoException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.jspecify.annotations.Nullable;

/** Takes the packets of one track in order, and reads from them when each is to be heard. */
final class TrackScan implements AutoCloseable {
  /** A recording may start in the middle of a packet, or with one that needs the one before. */
  private static final int MOST_TORN_PACKETS = 2;

  private static final int OPUS_RATE = 48_000;
  private static final Set<Integer> CONSTANT_RATE =
      Set.of(AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_DTS);

  /**
   * A whole track, on the file's clock.
   *
   * @param number the track's
   * @param fixedSize whether its codec mostly runs at one bit rate
   * @param cutOff whether more of it should follow than the file has
   */
  record Result(int number, List<Chunk> chunks, boolean fixedSize, boolean cutOff) {}

  private final AVStream track;
  private final double tick;
  private final LongToDoubleFunction delays;
  private final Chunker chunker = new Chunker();
  private ByteBuffer setup;
  private PacketLengths lengths;
  private long packets;
  private double counted;
  private double mutedUntil;

  /** The seconds at the end of the latest packet that only fill it. */
  private double padding;

  private @Nullable Bookmark last;
  private int lastSize;
  private boolean lastIsDiscarded;
  private boolean hasLength;

  /** How much later the samples come than the packets' times say. */
  private double rounding;

  /** Takes the seconds to add to the time of a packet, by where in the file it starts. */
  TrackScan(AVStream track, LongToDoubleFunction delays) {
    this.delays = delays;
    this.track = track;
    tick = av_q2d(track.time_base());
    setup = ByteBuffer.wrap(Bitstream.extradata(track.codecpar()));
    lengths = new PacketLengths(track.codecpar(), setup);
  }

  /**
   * Returns whether a packet has been understood, so that later ones' bytes can be done without.
   */
  boolean hasLength() {
    return hasLength;
  }

  void add(AVPacket packet, boolean hasContent) {
    Bookmark here = Bookmark.of(packets++, packet);
    boolean hasNewSetup = takeSetup(packet);
    OptionalDouble length = lengths.next(packet, hasContent);
    hasLength |= length.isPresent();
    // An MP4's tables place every packet, so one that does not decode there is damage.
    if (!hasLength && packets <= MOST_TORN_PACKETS && track.nb_frames() == 0) {
      return;
    }
    boolean isPrimed = takeTrims(packet);
    boolean isDiscarded = (packet.flags() & AV_PKT_FLAG_DISCARD) != 0;
    boolean hasTime = here.timestamp() != AV_NOPTS_VALUE;
    // Packets that share a block or a PES packet have only its time, and made-up ones.
    boolean hasOwnTime =
        hasTime && here.position() >= 0 && (last == null || here.position() != last.position());
    boolean mustStart = last == null || hasNewSetup || isDiscarded != lastIsDiscarded;
    if (hasOwnTime || last == null) {
      double time =
          hasTime ? here.timestamp() * tick + rounding + delays.applyAsDouble(here.position()) : 0;
      chunker.add(
          new Chunker.Stamp(
              here,
              time,
              counted,
              isDiscarded ? Double.POSITIVE_INFINITY : mutedUntil,
              setup,
              mustStart || isPrimed));
      last = here;
      lastIsDiscarded = isDiscarded;
    }
    double seconds = length.orElse(packet.duration() * tick);
    counted += seconds;
    // Of a last packet that a recording stopped within, MP2's decoder makes a bang and no error.
    if (track.codecpar().codec_id() == AV_CODEC_ID_MP2 && here.size() < lastSize - 1) {
      padding = seconds;
    }
    lastSize = here.size();
  }

  private boolean takeSetup(AVPacket packet) {
    Optional<ByteBuffer> changed =
        sideData(packet, AV_PKT_DATA_NEW_EXTRADATA).filter(found -> !found.equals(setup));
    if (changed.isPresent()) {
      setup = changed.get();
      lengths.close();
      lengths = new PacketLengths(track.codecpar(), setup);
    }
    return changed.isPresent();
  }

  /** Notes the priming and the padding that a packet announces, and says whether it has priming. */
  private boolean takeTrims(AVPacket packet) {
    padding = 0;
    Optional<ByteBuffer> trims =
        sideData(packet, AV_PKT_DATA_SKIP_SAMPLES)
            .filter(found -> found.limit() >= 2 * Integer.BYTES);
    if (trims.isEmpty()) {
      return false;
    }
    double rate =
        track.codecpar().codec_id() == AV_CODEC_ID_OPUS
            ? OPUS_RATE
            : Math.max(1, track.codecpar().sample_rate());
    double priming = trims.get().order(LITTLE_ENDIAN).getInt(0) / rate;
    padding = Math.max(0, trims.get().getInt(Integer.BYTES)) / rate;
    if (priming > 0) {
      mutedUntil = counted + priming;
      // FFmpeg has taken the priming off each packet's time, but in whole ticks.
      rounding = Math.round(priming / tick + 1e-6) * tick - priming;
    }
    return priming > 0;
  }

  private static Optional<ByteBuffer> sideData(AVPacket packet, int kind) {
    AVPacketSideData found =
        packet.side_data_elems() == 0
            ? null
            : av_packet_side_data_get(packet.side_data(), packet.side_data_elems(), kind);
    if (found == null || found.size() == 0) {
      return Optional.empty();
    }
    byte[] bytes = new byte[(int) found.size()];
    found.data().get(bytes);
    return Optional.of(ByteBuffer.wrap(bytes));
  }

  /** Takes the edits that the packets' times do not have in them yet, if there are any. */
  Result finish(List<Edit> edits, boolean cutOff) throws VideoException {
    List<Chunk> chunks = new ArrayList<>(chunker.finish(packets, counted));
    if (!chunks.isEmpty()) {
      Chunk end = chunks.remove(chunks.size() - 1);
      chunks.add(end.heardBetween(end.start(), end.end() - padding));
    }
    int codec = track.codecpar().codec_id();
    boolean fixedSize = av_get_exact_bits_per_sample(codec) > 0 || CONSTANT_RATE.contains(codec);
    return new Result(
        track.index(),
        edits.isEmpty() ? chunks : EditList.apply(edits, chunks, tick),
        fixedSize,
        cutOff);
  }

  @Override
  public void close() {
    lengths.close();
  }
}
