package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG1VIDEO;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG2VIDEO;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG4;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_PROP_INTRA_ONLY;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_PROP_REORDER;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_descriptor_get;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.plugins.container.Asf;
import io.framemill.plugins.container.Avi;
import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.ContainerLayout;
import io.framemill.plugins.container.Faults;
import io.framemill.plugins.container.Flv;
import io.framemill.plugins.container.Matroska;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.plugins.sound.SoundIndexer;
import io.framemill.plugins.sound.VideoClock;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodecDescriptor;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** Numbers a file's frames: from its packets where that is exact, else by decoding all of it. */
public final class Indexer {
  /** Codecs whose packets show one picture each, and whose keyframes reset all but the headers. */
  private static final Set<Integer> WELL_BEHAVED =
      Set.of(
          AV_CODEC_ID_H264,
          AV_CODEC_ID_HEVC,
          AV_CODEC_ID_AV1,
          AV_CODEC_ID_VP8,
          AV_CODEC_ID_VP9,
          AV_CODEC_ID_MPEG1VIDEO,
          AV_CODEC_ID_MPEG2VIDEO,
          AV_CODEC_ID_MPEG4);

  /** Containers that are joined from segments, and in which nothing else tells that one is lost. */
  private static final Set<String> STREAMS = Set.of("mpegts", "mpeg");

  /** Enough packets to meet B-frames whose times do not give them away. */
  private static final int REORDERING_TRIAL = 24;

  private static final int SHORT_TRIAL = 3;

  /** How many packets' headers to search for a B-frame, where the stream says that it has some. */
  private static final int LONG_SEARCH = 300;

  private final PacketCursor cursor;
  private final DecodeOptions options;
  private final int codecId;
  private final boolean intraOnly;
  private final boolean hasBFrameSyntax;
  private final double tick;
  private final double declaredRate;
  private final String container;
  private final ContainerLayout layout;
  private final long fileBytes;
  private final SoundIndexer sound;

  public Indexer(PacketCursor cursor, DecodeOptions options) throws VideoException, IOException {
    this.cursor = cursor;
    this.options = options;
    AVStream stream = cursor.demuxer().stream();
    AVCodecParameters codec = stream.codecpar();
    Limits.checkSize(Math.max(1, codec.height()), Math.max(1, codec.width()));
    codecId = codec.codec_id();
    AVCodecDescriptor descriptor = avcodec_descriptor_get(codecId);
    int properties = descriptor == null ? 0 : descriptor.props();
    intraOnly = (properties & AV_CODEC_PROP_INTRA_ONLY) != 0;
    hasBFrameSyntax = (properties & AV_CODEC_PROP_REORDER) != 0;
    tick = av_q2d(stream.time_base());
    declaredRate = cursor.demuxer().declaredRate();
    container = cursor.demuxer().container();
    fileBytes = cursor.channel().size();
    sound = new SoundIndexer(cursor, options);
    layout = ContainerLayout.read(cursor.demuxer(), cursor.channel());
  }

  public VideoIndex index() throws VideoException, IOException {
    Optional<String> damage = lossInLayout();
    // An MP4's tables list every packet, so a large remote file need not be fetched to index it.
    boolean blind = cursor.demuxer().hasSampleTable() && !layout.fragmented() && !options.salvage();
    PacketCursor.Scan scan = options.sound() ? sound.scan(blind, layout) : cursor.scan(blind);
    damage = damage.isPresent() ? damage : breakInContainer(scan);
    if (damage.isPresent() && !options.salvage()) {
      throw Faults.damaged(damage.get());
    }
    if (scan.packets().count() == 0) {
      throw Faults.noVideo();
    }
    Optional<VideoIndex> quick = options.salvage() ? Optional.empty() : byPackets(scan.packets());
    if (quick.isPresent()) {
      return quick.get();
    }
    return byDecoding(blind ? cursor.scan(false).packets() : scan.packets(), damage);
  }

  private Optional<String> breakInContainer(PacketCursor.Scan scan)
      throws VideoException, IOException {
    // Walking a file's chunks reads it a second time, so that is done only where frames seem lost.
    OptionalLong position =
        switch (container) {
          case "avi" -> Avi.firstBreak(cursor.channel(), cursor.demuxer().stream(), scan.packets());
          case "matroska" ->
              seemsToLackFrames(scan)
                  ? Matroska.firstBreak(cursor.channel())
                  : OptionalLong.empty();
          case "asf" -> Asf.firstBreak(cursor.channel(), layout);
          case "flv" ->
              seemsToLackFrames(scan)
                  ? Flv.firstBreak(cursor.channel(), layout)
                  : OptionalLong.empty();
          default -> OptionalLong.empty();
        };
    return position.isPresent()
        ? Optional.of(brokenAt(position.getAsLong()))
        : scan.readError().map(error -> "its container breaks off (" + error + ")");
  }

  private boolean seemsToLackFrames(PacketCursor.Scan scan) throws VideoException, IOException {
    return scan.packets().leaveGapsIn(cursor.demuxer().statedSeconds() / tick);
  }

  private static String brokenAt(long position) {
    return "its container is broken at or before byte " + position;
  }

  /** Fails a file whose layout shows that frames are gone; when salvaging, says so instead. */
  Optional<String> lossInLayout() throws VideoException {
    boolean broken = layout.brokenAt().isPresent();
    if (!broken && layout.neededBytes() <= fileBytes) {
      return Optional.empty();
    }
    String sign = broken ? brokenAt(layout.brokenAt().getAsLong()) : shortfall();
    if (!options.salvage()) {
      throw broken ? Faults.damaged(sign) : Faults.truncated(sign);
    }
    return Optional.of(sign);
  }

  /** Returns the warning for a file that was cut behind its last frame. */
  Optional<String> lostTail() {
    return layout.neededBytes() <= fileBytes && fileBytes < layout.promisedBytes()
        ? Optional.of(shortfall() + "; no frame lies in that missing end")
        : Optional.empty();
  }

  private String shortfall() {
    return "it has " + fileBytes + " bytes, but its container promises " + layout.promisedBytes();
  }

  private boolean isWellBehaved() {
    return intraOnly || WELL_BEHAVED.contains(codecId);
  }

  private Optional<VideoIndex> byPackets(Packets packets) throws VideoException, IOException {
    Optional<FrameOrder> order = isWellBehaved() ? FrameOrder.byTimes(packets) : Optional.empty();
    if (order.isEmpty()) {
      return Optional.empty();
    }
    if (codecId == AV_CODEC_ID_AV1) {
      AVPacket first = cursor.read(packets, 0);
      Optional<DisplayInfo> display =
          Av1Trial.of(cursor.demuxer().stream(), first, Dav1d.installed());
      if (display.isPresent()) {
        return Optional.of(assemble(packets, order.get(), display.get(), Optional.empty(), false));
      }
    }
    TrialDecode trial = TrialDecode.of(cursor, packets, 1, Codec.Care.HEADERS, options);
    // Each field of interlaced H.264 may have a packet of its own.
    boolean laterFields = !cursor.demuxer().seeksExactly() && packets.hasHalfLengthPackets();
    if (trial.display().isEmpty()
        || (codecId == AV_CODEC_ID_H264 && (trial.display().get().interlaced() || laterFields))) {
      return Optional.empty();
    }
    if (hasBFrameSyntax
        && !order.get().reordered()
        && hidesReordering(packets, trial.mayReorder())) {
      return Optional.empty();
    }
    return Optional.of(
        assemble(packets, order.get(), trial.display().get(), Optional.empty(), false));
  }

  /** A muxer that knew nothing of B-frames gives them their decoding times. Looks for that. */
  private boolean hidesReordering(Packets packets, boolean headersAllowIt)
      throws VideoException, IOException {
    Bitstream bitstream = Bitstream.of(cursor.demuxer().stream().codecpar());
    int searched = Math.min(packets.count(), headersAllowIt ? LONG_SEARCH : REORDERING_TRIAL);
    int suspect = 0;
    while (suspect < searched
        && !bitstream.mayLookAhead(Bitstream.bytes(cursor.read(packets, suspect)))) {
      suspect++;
    }
    if (suspect == searched) {
      return false;
    }
    int count =
        Math.min(packets.count(), suspect + (headersAllowIt ? REORDERING_TRIAL : SHORT_TRIAL));
    int[] seen = TrialDecode.of(cursor, packets, count, Codec.Care.STRICT, options).packetOfFrame();
    return !Arrays.equals(seen, IntStream.range(0, count).toArray());
  }

  private VideoIndex byDecoding(Packets packets, Optional<String> containerDamage)
      throws VideoException, IOException {
    TrialDecode strict =
        TrialDecode.of(cursor, packets, packets.count(), Codec.Care.STRICT, options);
    // Screen recorders' codecs have packets that only say that nothing changed.
    boolean owesPictures = strict.display().isPresent() && (isWellBehaved() || strict.sawErrors());
    Optional<String> loss =
        owesPictures ? strict.loss(codecId == AV_CODEC_ID_H264) : Optional.empty();
    if (loss.isPresent() && !options.salvage()) {
      throw Faults.damaged(loss.get());
    }
    // Without salvage, a corrupt frame fails only the reads that need it.
    Optional<String> salvaged =
        options.salvage()
            ? containerDamage.or(() -> loss).or(strict::corruption)
            : Optional.empty();
    TrialDecode whole =
        salvaged.isPresent()
            ? TrialDecode.of(cursor, packets, packets.count(), Codec.Care.LENIENT, options)
            : strict;
    if (whole.display().isEmpty()) {
      throw new VideoException(
          Reason.DAMAGED,
          "none of its "
              + packets.count()
              + " packets gives a picture; it may be encrypted, or have no keyframe");
    }
    int[] carriers = whole.packetOfFrame();
    boolean packed = codecId == AV_CODEC_ID_MPEG4 && packets.any(Packets.Trait.IRREGULAR);
    boolean fields = codecId == AV_CODEC_ID_H264 && whole.sawInterlacing();
    boolean plainOnly =
        salvaged.isPresent() || packed || !isWellBehaved() || !whole.hasOnePictureAPacket();
    IntPredicate isEntry =
        frame ->
            !plainOnly
                && whole.isCleanEntry(frame)
                && packets.has(carriers[frame], Packets.Trait.KEY);
    FrameOrder order = FrameOrder.of(carriers, isEntry, !fields);
    return assemble(packets, order, whole.display().get(), salvaged, plainOnly);
  }

  private VideoIndex assemble(
      Packets packets,
      FrameOrder order,
      DisplayInfo display,
      Optional<String> salvaged,
      boolean plainOnly)
      throws VideoException, IOException {
    int[] carriers = order.packetOfFrame();
    int[] keyframes =
        IntStream.range(0, carriers.length)
            .filter(
                frame -> carriers[frame] >= 0 && packets.has(carriers[frame], Packets.Trait.KEY))
            .toArray();
    Timeline timeline = timeline(packets, carriers);
    // In other files, a frame that stays long is meant to, as in a screen recording.
    boolean mayLackFootage = salvaged.isPresent() || STREAMS.contains(container);
    return new VideoIndex(
        packets,
        order,
        timeline,
        declaredRate,
        display,
        DecoderSetup.of(cursor.demuxer().stream().codecpar(), display),
        keyframes,
        mayLackFootage ? timeline.gaps() : new int[0],
        salvaged,
        lostTail(),
        plainOnly || packets.any(Packets.Trait.NEW_SETUP),
        sound.index(clock(timeline, packets, carriers)));
  }

  private VideoClock clock(Timeline timeline, Packets packets, int[] carriers) {
    // An AVI has no times to show pictures at, and FFmpeg's guesses are late where there are
    // B-frames.
    boolean goesByChunks = container.equals("avi") && carriers[0] >= 0;
    return new JoinedClock(
        goesByChunks ? timeline.startingAt(packets.decodedAt(carriers[0]) * tick) : timeline,
        frame -> carriers[frame] < 0 ? -1 : packets.position(carriers[frame]));
  }

  private Timeline timeline(Packets packets, int[] carriers) {
    long[] shown =
        Arrays.stream(carriers)
            .mapToLong(packet -> packet < 0 ? Timeline.ABSENT : packets.shownAt(packet))
            .toArray();
    int last = carriers[carriers.length - 1];
    long lastTicks = last < 0 ? 0 : packets.duration(last);
    if (!Timeline.rises(shown)) {
      // Where only decoding times were stored, they are the frames' times in another order.
      long[] decoded =
          Arrays.stream(carriers)
              .filter(packet -> packet >= 0)
              .sorted()
              .mapToLong(packets::decodedAt)
              .toArray();
      boolean shuffled =
          Arrays.stream(shown).anyMatch(time -> time == Timeline.ABSENT)
              || Arrays.equals(Arrays.stream(shown).sorted().toArray(), decoded);
      if (shuffled && decoded.length == shown.length && Timeline.rises(decoded)) {
        Timeline borrowed = Timeline.of(decoded, lastTicks, tick, declaredRate);
        return new Timeline(borrowed.seconds(), borrowed.duration(), true, borrowed.shifts())
            .startingAt((shown[0] == Timeline.ABSENT ? decoded[0] : shown[0]) * tick);
      }
    }
    return Timeline.of(shown, lastTicks, tick, declaredRate);
  }
}
