package io.framemill.plugins.av1;

import io.framemill.spi.Size;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The settings of a stream that say which fields a {@link FrameHeader} has.
 *
 * @param screenTools whether screen content tools are allowed
 * @param integerMotion whether motion is in whole pixels, where they are
 * @param orderHintBits 0 if frames have no order hints
 * @param superResolution whether a frame may be coded narrower than it comes out
 * @param format empty for the rarer kinds of picture
 */
record SequenceHeader(
    Setting screenTools,
    Setting integerMotion,
    int orderHintBits,
    boolean superResolution,
    Optional<PictureFormat> format) {
  /** A switch that is set for the whole stream, or left to each frame. */
  enum Setting {
    OFF,
    ON,
    BY_FRAME;

    private static Setting read(Bits bits) {
      return bits.flag() ? BY_FRAME : bits.flag() ? ON : OFF;
    }

    /** Returns the switch for a frame whose header has been read up to its place. */
    boolean in(Bits frame) {
      return this == BY_FRAME ? frame.flag() : this == ON;
    }
  }

  private static final int LAST_LEVEL_WITHOUT_TIER = 7;

  /**
   * Reads a header, as section 5.5 of the specification lays it out. Empty for a stream in which
   * frames depend on each other in more ways than by prediction: by layers, a model of the
   * decoder's buffer, or frame ids. Empty for a still picture too.
   */
  static Optional<SequenceHeader> read(ByteBuffer payload) {
    Bits bits = new Bits(payload);
    boolean mainProfile = bits.read(3) == 0;
    bits.skip(1); // still_picture
    boolean reducedStillPicture = bits.flag();
    if (reducedStillPicture || hasDecoderModel(bits) || hasLayers(bits)) {
      return Optional.empty();
    }
    int widthBits = bits.read(4) + 1;
    int heightBits = bits.read(4) + 1;
    int width = bits.read(widthBits) + 1;
    Size size = new Size(bits.read(heightBits) + 1, width);
    boolean frameIds = bits.flag();
    if (frameIds) {
      return Optional.empty();
    }
    bits.skip(7); // from use_128x128_superblock to enable_dual_filter
    boolean orderHints = bits.flag();
    bits.skip(orderHints ? 2 : 0); // enable_jnt_comp, enable_ref_frame_mvs
    Setting screenTools = Setting.read(bits);
    Setting integerMotion = screenTools == Setting.OFF ? Setting.OFF : Setting.read(bits);
    int orderHintBits = orderHints ? bits.read(3) + 1 : 0;
    boolean superResolution = bits.flag();
    bits.skip(2); // enable_cdef, enable_restoration
    Optional<PictureFormat> format =
        mainProfile ? PictureFormat.read(bits, size) : Optional.empty();
    return Optional.of(
        new SequenceHeader(screenTools, integerMotion, orderHintBits, superResolution, format));
  }

  private static boolean hasDecoderModel(Bits bits) {
    boolean timingInfo = bits.flag();
    if (!timingInfo) {
      return false;
    }
    bits.skip(64); // num_units_in_display_tick, time_scale
    boolean equalIntervals = bits.flag();
    if (equalIntervals) {
      int zeros = 0;
      while (!bits.flag()) {
        zeros++;
      }
      bits.skip(zeros); // num_ticks_per_picture_minus_1
    }
    return bits.flag();
  }

  private static boolean hasLayers(Bits bits) {
    boolean displayDelays = bits.flag();
    boolean onePoint = bits.read(5) == 0;
    if (!onePoint || bits.read(12) != 0) {
      return true;
    }
    bits.skip(bits.read(5) > LAST_LEVEL_WITHOUT_TIER ? 1 : 0);
    bits.skip(displayDelays && bits.flag() ? 4 : 0);
    return false;
  }
}
