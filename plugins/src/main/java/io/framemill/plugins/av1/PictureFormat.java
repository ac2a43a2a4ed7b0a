package io.framemill.plugins.av1;

import io.framemill.spi.Size;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What a sequence header says of its pictures, where they are 4:2:0 in 8 or 10 bits.
 *
 * @param size that of each frame which states none of its own
 * @param primaries numbered as in ITU-T H.273, as are the next two
 */
public record PictureFormat(
    Size size, boolean tenBits, int primaries, int transfer, int matrix, boolean fullRange) {
  /** H.273's number for a tag that is not stated. */
  public static final int UNSPECIFIED = 2;

  private static final int RGB = 0;

  /** Returns the format of a packet's keyframe, if the headers leave no doubt of it. */
  public static Optional<PictureFormat> ofKeyframe(ByteBuffer packet) {
    try {
      Optional<SequenceHeader> sequence = Optional.empty();
      for (Obu unit : Obu.in(packet)) {
        if (unit.isSequenceHeader()) {
          sequence = SequenceHeader.read(unit.payload());
        } else if (unit.startsFrame()) {
          return sequence
              .filter(header -> FrameHeader.isPlainKeyframe(unit.payload(), header))
              .flatMap(SequenceHeader::format);
        }
      }
    } catch (IndexOutOfBoundsException cutShort) {
      // Then only a decoder can tell.
    }
    return Optional.empty();
  }

  /** Reads the {@code color_config} of a stream in the main profile. */
  static Optional<PictureFormat> read(Bits bits, Size size) {
    boolean tenBits = bits.flag();
    boolean grey = bits.flag();
    boolean tagged = bits.flag();
    int primaries = tagged ? bits.read(8) : UNSPECIFIED;
    int transfer = tagged ? bits.read(8) : UNSPECIFIED;
    int matrix = tagged ? bits.read(8) : UNSPECIFIED;
    return grey || matrix == RGB
        ? Optional.empty()
        : Optional.of(new PictureFormat(size, tenBits, primaries, transfer, matrix, bits.flag()));
  }
}
