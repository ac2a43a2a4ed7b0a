package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG4;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;

import io.framemill.plugins.av1.Sequences;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** What a packet's headers tell without decoding it. The defaults assume the least. */
public interface Bitstream {
  static Bitstream of(AVCodecParameters codec) {
    return switch (codec.codec_id()) {
      case AV_CODEC_ID_H264, AV_CODEC_ID_HEVC -> new NalUnits(codec);
      case AV_CODEC_ID_AV1 -> new Av1();
      case AV_CODEC_ID_VP8 -> new Vp8();
      case AV_CODEC_ID_VP9 -> new Vp9();
      case AV_CODEC_ID_MPEG4 -> new Mpeg4();
      default -> new Bitstream() {};
    };
  }

  /** Returns a copy of the settings that a container holds for its codec; it may be empty. */
  static byte[] extradata(AVCodecParameters codec) {
    byte[] bytes = new byte[codec.extradata_size()];
    if (bytes.length > 0) {
      codec.extradata().get(bytes);
    }
    return bytes;
  }

  /** Returns a view of a packet's bytes. */
  static ByteBuffer bytes(AVPacket packet) {
    return packet.data().capacity(packet.size()).asByteBuffer().order(ByteOrder.BIG_ENDIAN);
  }

  /** Returns whether the codec allows this packet to show other than exactly one picture. */
  default boolean isIrregular(ByteBuffer packet) {
    return false;
  }

  /** Returns whether this packet may hold settings that outlast the next keyframe. */
  default boolean configures(ByteBuffer packet, boolean keyframe) {
    return keyframe && !forgetsAtKeyframes();
  }

  /**
   * Returns whether this packet may state other colour tags than the last one noted. They hold only
   * once its picture is decoded, and then outlast any later header that states none.
   */
  default boolean retags(ByteBuffer packet) {
    return false;
  }

  /** Returns whether a keyframe decodes the same, whatever was or was not decoded before it. */
  default boolean forgetsAtKeyframes() {
    return false;
  }

  /** Takes a packet that the decoder gets, so that a repeat of its settings need not count. */
  default void noteDecoded(ByteBuffer packet) {}

  /** Returns the highest {@code AVDISCARD_} level at which the decoder still reads settings. */
  default int discardAllButSettings() {
    return AVDISCARD_ALL;
  }

  /** Returns whether it is certain that no other picture is predicted from this packet's. */
  default boolean isDisposable(ByteBuffer packet) {
    return false;
  }

  /** Returns whether this packet may be a B-frame, for all that its header tells. */
  default boolean mayLookAhead(ByteBuffer packet) {
    return true;
  }

  /** Returns whether the codec drops this packet's picture where a stream was spliced. */
  default boolean isSkippedAfterSplice(ByteBuffer packet) {
    return false;
  }

  /** Colour tags outlast a sequence header that states none, so each change has to be shown. */
  final class Av1 implements Bitstream {
    private final Sequences sequences = new Sequences();

    @Override
    public boolean configures(ByteBuffer packet, boolean keyframe) {
      return sequences.startsNew(packet);
    }

    @Override
    public void noteDecoded(ByteBuffer packet) {
      sequences.startsNew(packet);
    }
  }

  /** Alternate reference frames have packets of their own, and are not shown. */
  final class Vp8 implements Bitstream {
    @Override
    public boolean isIrregular(ByteBuffer packet) {
      return (packet.get(0) & 0x10) == 0;
    }

    @Override
    public boolean forgetsAtKeyframes() {
      return true;
    }
  }

  /** Hidden frames mostly share a "superframe" with one shown frame, but need not. */
  final class Vp9 implements Bitstream {
    @Override
    public boolean isIrregular(ByteBuffer packet) {
      int marker = packet.get(packet.limit() - 1) & 0xff;
      int frames = (marker & 7) + 1;
      int sizeBytes = (marker >> 3 & 3) + 1;
      int index = packet.limit() - 2 - frames * sizeBytes;
      if ((marker & 0xe0) != 0xc0 || index < 0 || (packet.get(index) & 0xff) != marker) {
        return !isShown(packet.get(0));
      }
      int shown = 0;
      long at = 0;
      for (int frame = 0; frame < frames && at < index; frame++) {
        shown += isShown(packet.get((int) at)) ? 1 : 0;
        for (int i = 0; i < sizeBytes; i++) {
          at += (packet.get(index + 1 + frame * sizeBytes + i) & 0xffL) << (8 * i);
        }
      }
      return shown != 1;
    }

    /** After the profile come show_existing_frame, frame_type and show_frame. */
    private static boolean isShown(byte header) {
      int bits = (header & 0x30) == 0x30 ? header << 1 : header;
      return (bits & 0b1010) != 0;
    }

    @Override
    public boolean forgetsAtKeyframes() {
      return true;
    }
  }

  /** Packed B-frames and dropped frames leave placeholders of a few bytes. */
  final class Mpeg4 implements Bitstream {
    private static final int MAX_PLACEHOLDER_BYTES = 19;

    @Override
    public boolean isIrregular(ByteBuffer packet) {
      return packet.limit() <= MAX_PLACEHOLDER_BYTES;
    }
  }
}
