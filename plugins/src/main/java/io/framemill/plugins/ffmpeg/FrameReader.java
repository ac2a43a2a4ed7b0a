package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.NalUnits;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * One read of a video. It decodes only what the wanted frames need, and checks each picture that
 * comes out against the index. At any surprise it starts again as a plain decode, which decides.
 */
public final class FrameReader {
  /** Takes a wanted picture, which lies where it was decoded and is valid only during the call. */
  @FunctionalInterface
  public interface Output {
    void accept(int frame, AVFrame picture) throws VideoException;
  }

  private final VideoIndex index;
  private final Packets packets;
  private final int[] packetOfFrame;
  private final PacketCursor cursor;
  private final Device device;
  private final DecodeOptions options;
  private final int[] wanted;
  private final Output output;
  private final FirstColours firstColours;
  private int delivered;

  public FrameReader(
      VideoIndex index,
      PacketCursor cursor,
      Device device,
      DecodeOptions options,
      int[] wanted,
      Output output)
      throws VideoException, IOException {
    firstColours = new FirstColours(index, cursor.demuxer());
    this.index = index;
    this.packets = index.packets();
    this.packetOfFrame = index.order().packetOfFrame();
    this.cursor = cursor;
    this.device = device;
    this.options = options;
    this.wanted = wanted;
    this.output = output;
  }

  /** Reads AV1 with dav1d, and leaves to the device whatever dav1d does not give as promised. */
  public void read(Dav1d library) throws VideoException, IOException {
    if (index.plainOnly() || !readByShortcuts(library)) {
      read();
    }
  }

  public void read() throws VideoException, IOException {
    if (!index.plainOnly() && readByShortcuts()) {
      return;
    }
    Optional<String> damage = readPlainly();
    if (damage.isPresent()) {
      throw device.failure(damage.get());
    }
  }

  private Codec openCodec() throws VideoException, IOException {
    boolean salvaged = index.salvaged().isPresent();
    AVCodecParameters parameters = cursor.demuxer().stream().codecpar();
    return salvaged
        ? device.open(parameters, 1, Codec.Care.LENIENT)
        : device.open(parameters, options.threads(), Codec.Care.STRICT);
  }

  private boolean readByShortcuts(Dav1d library) throws VideoException, IOException {
    try (Dav1dDecoder decoder = new Dav1dDecoder(library, index.display(), options.threads())) {
      return readByShortcuts(decoder);
    }
  }

  private boolean readByShortcuts() throws VideoException, IOException {
    Codec codec = openCodec();
    boolean asPromised = false;
    try {
      asPromised = readByShortcuts(device.driving(codec));
      return asPromised;
    } finally {
      device.release(codec, asPromised);
    }
  }

  private boolean readByShortcuts(PacketDecoder decoder) throws VideoException, IOException {
    int[] frameOfPacket = index.order().frameOfPacket(packets.count());
    Bitstream bitstream = Bitstream.of(cursor.demuxer().stream().codecpar());
    int nextPacket = 0;
    int[] left = Arrays.copyOfRange(wanted, delivered, wanted.length);
    for (Stretch stretch : Stretch.covering(index.order(), left)) {
      passOver(decoder, bitstream, nextPacket, stretch.firstPacket());
      IntPredicate isWanted = packet -> Arrays.binarySearch(left, frameOfPacket[packet]) >= 0;
      try (Feed feed = Feed.of(index, cursor, bitstream, stretch, isWanted)) {
        nextPacket = decode(decoder, bitstream, feed, stretch, frameOfPacket);
      }
      if (nextPacket < 0) {
        return false;
      }
    }
    return delivered == wanted.length;
  }

  /** Shows the decoder the settings in packets that a jump leaves out. */
  private void passOver(PacketDecoder decoder, Bitstream bitstream, int from, int entry)
      throws VideoException, IOException {
    if (from >= entry || bitstream.forgetsAtKeyframes()) {
      return;
    }
    PacketDecoder.Output ignore = (packet, picture) -> {};
    if (from == 0) {
      // The first packet names the encoder, and decoders then mimic that encoder's known bugs.
      AVPacket first = cursor.read(packets, 0);
      bitstream.noteDecoded(Bitstream.bytes(first));
      decoder.decode(first, 0, AVDISCARD_DEFAULT, ignore);
    }
    Packets.Trait needed =
        bringsItsSettings(bitstream, entry) ? Packets.Trait.RETAGS : Packets.Trait.CONFIGURES;
    for (int number = Math.max(1, from); number < entry; number++) {
      if (packets.has(number, needed)) {
        AVPacket packet = cursor.read(packets, number);
        ByteBuffer bytes = Bitstream.bytes(packet);
        if (bitstream.configures(bytes, true)) {
          int discard =
              bitstream.retags(bytes) ? AVDISCARD_DEFAULT : bitstream.discardAllButSettings();
          bitstream.noteDecoded(bytes);
          decoder.decode(packet, number, discard, ignore);
        }
      }
    }
    decoder.drain(ignore);
  }

  private boolean bringsItsSettings(Bitstream bitstream, int entry)
      throws VideoException, IOException {
    if (!packets.has(entry, Packets.Trait.CONFIGURES) || !(bitstream instanceof NalUnits)) {
      return false;
    }
    // Only an MP4's index guesses the traits. Elsewhere, a look ahead may cost a second pass.
    if (!cursor.demuxer().hasSampleTable()) {
      return true;
    }
    ByteBuffer bytes = Bitstream.bytes(cursor.read(packets, entry));
    return bitstream.configures(bytes, true) && !bitstream.retags(bytes);
  }

  /** Returns the first packet that was not sent, or -1 after a surprise. */
  private int decode(
      PacketDecoder decoder, Bitstream bitstream, Feed feed, Stretch stretch, int[] frameOfPacket)
      throws VideoException, IOException {
    StretchCheck check = new StretchCheck(stretch, frameOfPacket, decoder.errors());
    PacketDecoder.Output checked =
        (packet, picture) -> deliver(check.accept(packet, picture, decoder.errors()), picture);
    int number = stretch.firstPacket();
    for (;
        check.holds()
            && (number <= stretch.lastPacket() || maybeSecondField(number, frameOfPacket));
        number++) {
      options.checkDeadline();
      Feed.Portion portion = feed.next(number);
      if (number > 0 && number == stretch.firstPacket() && beliesIndex(bitstream, portion)) {
        return -1;
      }
      if (portion.shows()) {
        check.expect(frameOfPacket[number]);
      }
      if (portion.packet().size() > 0) {
        bitstream.noteDecoded(Bitstream.bytes(portion.packet()));
        firstColours.note(number, portion.packet());
        decoder.decode(portion.packet(), number, portion.discard(), checked);
      }
    }
    decoder.drain(checked);
    return check.isComplete(decoder.errors()) ? number : -1;
  }

  /** Settings where an MP4's index guessed that there are none mean that a jump may miss some. */
  private boolean beliesIndex(Bitstream bitstream, Feed.Portion entry) {
    return entry.packet().size() > 0
        && !packets.any(Packets.Trait.CONFIGURES)
        && bitstream.retags(Bitstream.bytes(entry.packet()));
  }

  private boolean maybeSecondField(int packet, int[] frameOfPacket) {
    return packet < packets.count() && frameOfPacket[packet] < 0 && frameOfPacket[packet - 1] >= 0;
  }

  /** Decodes from the start, leaving nothing out. Returns the first sign of damage. */
  private Optional<String> readPlainly() throws VideoException, IOException {
    int lastFrame = wanted[wanted.length - 1];
    int lastPacket = Arrays.stream(packetOfFrame, 0, lastFrame + 1).max().orElseThrow();
    // Pictures that are shown later may be references of the wanted ones, so they count too.
    int end = lastFrame + 1;
    for (int frame = end; frame < packetOfFrame.length; frame++) {
      end = packetOfFrame[frame] >= 0 && packetOfFrame[frame] <= lastPacket ? frame + 1 : end;
    }
    PlainCheck check = new PlainCheck(index, end);
    PacketDecoder.Output checked =
        (packet, picture) -> deliver(check.accept(packet, picture), picture);
    Codec codec = openCodec();
    PacketDecoder decoder = device.driving(codec);
    boolean asPromised = false;
    try {
      int number = 0;
      for (; number < packets.count() && check.needsMore(); number++) {
        AVPacket packet = cursor.read(packets, number);
        firstColours.note(number, packet);
        decoder.decode(packet, number, AVDISCARD_DEFAULT, checked);
      }
      if (check.needsMore()) {
        decoder.drain(checked);
      }
      Optional<String> damage = check.damage(number, codec.errors());
      asPromised = damage.isEmpty();
      return damage;
    } finally {
      device.release(codec, asPromised);
    }
  }

  /** Hands a picture on if it is the next wanted frame, which a check's -1 never is. */
  private void deliver(int frame, AVFrame picture) throws VideoException {
    if (delivered < wanted.length && wanted[delivered] == frame) {
      firstColours.restore(packetOfFrame[frame], picture);
      output.accept(frame, picture);
      delivered++;
    }
  }
}
