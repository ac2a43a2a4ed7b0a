package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_INTERLACED;
import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_DISCARD;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.NalUnits;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Limits;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** A plain decode of a file's first packets, or all of them, which notes what comes out. */
final class TrialDecode {
  private final Packets packets;
  private final IntStream.Builder carriers = IntStream.builder();
  private final BitSet cleanEntries = new BitSet();
  private final BitSet interlaced = new BitSet();
  private int[] packetOfFrame = {};
  private int frames;
  private int firstCorruptFrame = -1;
  private int errors;
  private boolean mayReorder;
  private @Nullable DisplayInfo display;

  private TrialDecode(Packets packets) {
    this.packets = packets;
  }

  static TrialDecode of(
      PacketCursor cursor, Packets packets, int count, Codec.Care care, DecodeOptions options)
      throws VideoException, IOException {
    TrialDecode trial = new TrialDecode(packets);
    // What a decoder makes of damage can depend on its threads.
    int threads = care == Codec.Care.STRICT && count == packets.count() ? options.threads() : 1;
    AVPacket packet = cursor.read(packets, 0);
    AVStream stream = cursor.demuxer().stream();
    boolean headersOnly =
        care == Codec.Care.HEADERS
            && Bitstream.of(stream.codecpar()) instanceof NalUnits units
            && units.keepHeadersOnly(packet);
    Codec.Care used = care == Codec.Care.HEADERS && !headersOnly ? Codec.Care.STRICT : care;
    try (Codec codec = new Codec(stream.codecpar(), CpuDevice.INSTANCE, threads, used)) {
      List<Picture> first = new ArrayList<>();
      PacketDecoder.Output output =
          (carrier, picture) -> {
            if (first.isEmpty()) {
              first.add(Picture.sharing(picture));
            }
            trial.note(carrier, picture);
          };
      try {
        for (int number = 0; number < count; number++) {
          packet = number == 0 ? packet : cursor.read(packets, number);
          if (count < packets.count()) {
            packet.flags(packet.flags() & ~AV_PKT_FLAG_DISCARD);
          }
          codec.decode(packet, number, AVDISCARD_DEFAULT, output);
        }
        trial.mayReorder = codec.mayReorder();
        codec.drain(output);
        trial.display =
            first.isEmpty()
                ? null
                : DisplayInfo.of(cursor.demuxer().stream(), first.get(0).frame());
      } finally {
        first.forEach(Picture::close);
      }
      trial.errors = codec.errors();
    }
    trial.packetOfFrame = trial.carriers.build().toArray();
    return trial;
  }

  private void note(int packet, AVFrame picture) throws VideoException {
    Limits.checkFrames(frames + 1L);
    carriers.add(packet);
    cleanEntries.set(frames, Codec.isCleanEntry(picture));
    if (packet >= 0 && (picture.flags() & AV_FRAME_FLAG_INTERLACED) != 0) {
      interlaced.set(packet);
    }
    if (firstCorruptFrame < 0 && Codec.isCorrupt(picture)) {
      firstCorruptFrame = frames;
    }
    frames++;
  }

  /** Returns, for each picture that came out, its packet; -1 where the decoder lost track. */
  int[] packetOfFrame() {
    return packetOfFrame;
  }

  Optional<DisplayInfo> display() {
    return Optional.ofNullable(display);
  }

  boolean sawInterlacing() {
    return !interlaced.isEmpty();
  }

  boolean sawErrors() {
    return errors > 0;
  }

  boolean mayReorder() {
    return mayReorder;
  }

  boolean isCleanEntry(int frame) {
    return cleanEntries.get(frame);
  }

  /** Returns whether each picture can be told by its packet. */
  boolean hasOnePictureAPacket() {
    return Arrays.stream(packetOfFrame).filter(packet -> packet >= 0).distinct().count() == frames;
  }

  /** Describes the first picture that a whole decode lost. That puts later numbers in doubt. */
  Optional<String> loss(boolean fieldsHavePackets) {
    if (frames >= packets.count() || Arrays.stream(packetOfFrame).anyMatch(packet -> packet < 0)) {
      return Optional.empty();
    }
    BitSet carried = new BitSet();
    Arrays.stream(packetOfFrame).forEach(carried::set);
    // Pictures that follow the first keyframe but are shown before it lack their references.
    int afterLeading = carried.nextSetBit(carried.nextSetBit(0) + 1);
    int packet = carried.nextClearBit(carried.nextSetBit(0));
    for (; packet < packets.count(); packet = carried.nextClearBit(packet + 1)) {
      long time = packets.shownAt(packet);
      long start = packets.shownAt(packetOfFrame[0]);
      boolean timed = time != Timeline.ABSENT && start != Timeline.ABSENT;
      boolean leading = timed ? time < start && packet < afterLeading + 16 : packet < afterLeading;
      boolean secondField = fieldsHavePackets && interlaced.get(packet - 1);
      if (!leading && !secondField && !isExcused(packet)) {
        return Optional.of("packet " + packet + " of " + packets.count() + " gives no picture");
      }
    }
    return Optional.empty();
  }

  private boolean isExcused(int packet) {
    return packets.has(packet, Packets.Trait.DISCARDED)
        || packets.has(packet, Packets.Trait.IRREGULAR)
        || packets.has(packet, Packets.Trait.SKIPPED_AFTER_SPLICE);
  }

  /** Describes the first picture of a whole decode that came out, but not intact. */
  Optional<String> corruption() {
    if (firstCorruptFrame >= 0) {
      return Optional.of("frame " + firstCorruptFrame + " is corrupt");
    }
    return errors > Math.max(0, packets.count() - frames)
        ? Optional.of("the decoder reports errors")
        : Optional.empty();
  }
}
