package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_NONKEY;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.av_shrink_packet;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** Reads the NAL unit headers of H.264 and HEVC, in MP4's framing or with start codes. */
public final class NalUnits implements Bitstream {
  private static final int H264_IDR = 5;
  private static final int H264_SPS = 7;
  private static final int H264_PPS = 8;
  private static final int HEVC_RASL_N = 8;
  private static final int HEVC_RASL_R = 9;
  private static final int HEVC_LAST_NON_REFERENCE = 14;
  private static final int HEVC_BLA_W_LP = 16;
  private static final int HEVC_IDR_W_RADL = 19;
  private static final int HEVC_IDR_N_LP = 20;
  private static final int HEVC_VPS = 32;
  private static final int HEVC_SPS = 33;
  private static final int HEVC_PPS = 34;
  private static final int SLICE_HEADER_BYTES = 64;

  private final boolean hevc;

  /** The size of the length before each unit; 0 where start codes part them. */
  private final int lengthBytes;

  /** The highest temporal layer that any HEVC sequence so far allows; -1 until one is seen. */
  private int topLayer = -1;

  /** The last H.264 sequence parameter set that was noted; empty until one is. */
  private ByteBuffer sequence = ByteBuffer.allocate(0);

  public NalUnits(AVCodecParameters codec) {
    hevc = codec.codec_id() == AV_CODEC_ID_HEVC;
    byte[] setup = Bitstream.extradata(codec);
    int lengthField = hevc ? 21 : 4;
    boolean framed = setup.length > lengthField && (setup[0] != 0 || setup[1] != 0 || setup[2] > 1);
    lengthBytes = framed ? (setup[lengthField] & 3) + 1 : 0;
    if (hevc && framed) {
      readHevcSetup(ByteBuffer.wrap(setup));
    } else if (framed) {
      readH264Setup(ByteBuffer.wrap(setup));
    }
  }

  /** Notes the first sequence parameter set in an {@code avcC} box. */
  private void readH264Setup(ByteBuffer box) {
    if (box.limit() > 8) {
      sequence = box.slice(8, Math.min(box.getChar(6), box.limit() - 8));
    }
  }

  /** Finds the sequence parameter sets in an {@code hvcC} box. */
  private void readHevcSetup(ByteBuffer box) {
    for (int at = 23; at + 3 <= box.limit(); ) {
      int units = box.getChar(at + 1);
      for (at += 3; units > 0 && at + 5 <= box.limit(); units--) {
        noteLayers(box, at + 2);
        at += 2 + box.getChar(at);
      }
    }
  }

  private void noteLayers(ByteBuffer bytes, int unit) {
    if (hevc && type(bytes, unit) == HEVC_SPS && unit + 2 < bytes.limit()) {
      topLayer = Math.max(topLayer, bytes.get(unit + 2) >> 1 & 7);
    }
  }

  @Override
  public boolean isIrregular(ByteBuffer packet) {
    int slice = firstSlice(packet);
    // The pictures that lead a "broken link" are never shown.
    return slice < 0 || (hevc && (type(packet, slice) == HEVC_BLA_W_LP));
  }

  @Override
  public int discardAllButSettings() {
    return hevc ? AVDISCARD_NONKEY : AVDISCARD_ALL;
  }

  @Override
  public boolean configures(ByteBuffer packet, boolean keyframe) {
    int unit = firstUnit(packet, type -> isSlice(type) || isParameterSet(type));
    return unit >= 0 && isParameterSet(type(packet, unit));
  }

  @Override
  public boolean retags(ByteBuffer packet) {
    return newSequence(packet).isPresent();
  }

  /** Returns whether an H.264 sequence parameter set is the one that was last noted. */
  public boolean isNoted(ByteBuffer stated) {
    return stated.equals(sequence);
  }

  @Override
  public void noteDecoded(ByteBuffer packet) {
    newSequence(packet)
        .ifPresent(unit -> sequence = ByteBuffer.allocate(unit.limit()).put(unit).flip());
  }

  /** Returns the sequence parameter set of a packet that starts decoding afresh, if it has one. */
  public Optional<ByteBuffer> sequenceOfFreshStart(ByteBuffer packet) {
    int slice = firstSlice(packet);
    int type = slice < 0 ? -1 : type(packet, slice);
    boolean fresh = hevc ? type == HEVC_IDR_W_RADL || type == HEVC_IDR_N_LP : type == H264_IDR;
    return fresh ? sequenceIn(packet) : Optional.empty();
  }

  /** HEVC's decoder resets the tags at each sequence, so only H.264's are followed. */
  private Optional<ByteBuffer> newSequence(ByteBuffer packet) {
    return hevc ? Optional.empty() : sequenceIn(packet).filter(found -> !isNoted(found));
  }

  /** Returns the sequence parameter set that a packet states before its first slice, if any. */
  public Optional<ByteBuffer> sequenceIn(ByteBuffer packet) {
    int wanted = hevc ? HEVC_SPS : H264_SPS;
    int unit = firstUnit(packet, type -> isSlice(type) || type == wanted);
    if (unit < 0 || type(packet, unit) != wanted) {
      return Optional.empty();
    }
    long end = lengthBytes == 0 ? afterStartCode(packet, unit) : unit + length(packet, unit);
    return Optional.of(packet.slice(unit, (int) Math.min(end, packet.limit()) - unit));
  }

  @Override
  public boolean isDisposable(ByteBuffer packet) {
    int slice = firstSlice(packet);
    if (slice < 0 || configures(packet, false)) {
      return false;
    }
    if (!hevc) {
      return (packet.get(slice) & 0x60) == 0;
    }
    // "Non-reference" holds only within a temporal layer, so there must be no layer above it.
    int type = type(packet, slice);
    int layer = (packet.get(slice + 1) & 7) - 1;
    return type <= HEVC_LAST_NON_REFERENCE && type % 2 == 0 && layer == topLayer;
  }

  @Override
  public boolean mayLookAhead(ByteBuffer packet) {
    int slice = hevc ? -1 : firstSlice(packet);
    if (slice < 0) {
      return true;
    }
    // In Exp-Golomb codes: the first macroblock, 0, then the slice type, where 1 and 6 mean B.
    int header = packet.get(slice + 1) & 0xff;
    return header < 0x80 || header >> 4 == 0b1_010 || header >> 2 == 0b1_00111;
  }

  @Override
  public boolean isSkippedAfterSplice(ByteBuffer packet) {
    int slice = hevc ? firstSlice(packet) : -1;
    return slice >= 0 && (type(packet, slice) == HEVC_RASL_N || type(packet, slice) == HEVC_RASL_R);
  }

  /**
   * Cuts an H.264 IDR packet off after its first slice header. It then decodes, at almost no cost,
   * to a picture with the true size and tags and no true pixels.
   *
   * @return whether the packet was of that kind
   */
  public boolean keepHeadersOnly(AVPacket packet) {
    ByteBuffer bytes = Bitstream.bytes(packet);
    int slice = firstSlice(bytes);
    if (hevc || lengthBytes != 4 || slice < 0 || type(bytes, slice) != H264_IDR) {
      return false;
    }
    if (bytes.getInt(slice - 4) > SLICE_HEADER_BYTES
        && slice + SLICE_HEADER_BYTES < bytes.limit()) {
      bytes.putInt(slice - 4, SLICE_HEADER_BYTES);
      av_shrink_packet(packet, slice + SLICE_HEADER_BYTES);
    }
    return true;
  }

  private int firstSlice(ByteBuffer packet) {
    return firstUnit(packet, this::isSlice);
  }

  /** Returns where the first unit of a wanted type starts, or -1. */
  private int firstUnit(ByteBuffer packet, IntPredicate wanted) {
    long at = 0;
    while (true) {
      long unit = lengthBytes == 0 ? afterStartCode(packet, (int) at) : at + lengthBytes;
      if (unit + 2 > packet.limit()) {
        return -1;
      }
      noteLayers(packet, (int) unit);
      if (wanted.test(type(packet, (int) unit))) {
        return (int) unit;
      }
      at = unit + length(packet, (int) unit);
    }
  }

  /** Returns the length that stands before a unit; 0 where start codes part them. */
  private long length(ByteBuffer packet, int unit) {
    long length = 0;
    for (int at = unit - lengthBytes; at < unit; at++) {
      length = length << 8 | (packet.get(at) & 0xff);
    }
    return length;
  }

  private static int afterStartCode(ByteBuffer packet, int from) {
    for (int at = from; at + 3 < packet.limit(); at++) {
      if (packet.getInt(at) >>> 8 == 1) {
        return at + 3;
      }
    }
    return packet.limit();
  }

  private int type(ByteBuffer bytes, int unit) {
    return hevc ? bytes.get(unit) >> 1 & 0x3f : bytes.get(unit) & 0x1f;
  }

  private boolean isSlice(int type) {
    return hevc ? type < HEVC_VPS : type >= 1 && type <= H264_IDR;
  }

  private boolean isParameterSet(int type) {
    return hevc ? type >= HEVC_VPS && type <= HEVC_PPS : type == H264_SPS || type == H264_PPS;
  }
}
