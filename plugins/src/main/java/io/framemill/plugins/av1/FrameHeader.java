package io.framemill.plugins.av1;

import java.nio.ByteBuffer;

/**
 * What a frame does with the decoder's eight slots, which hold all that later frames can take from
 * earlier ones: pixels, motion, probabilities and film grain. Each mask has a bit for a slot.
 *
 * @param shown whether a picture comes out; a hidden frame is shown later, if at all
 * @param reads the slots that it is predicted from, or the one that it shows
 * @param writes the slots that it is stored in
 */
record FrameHeader(Kind kind, boolean shown, int reads, int writes) {
  static final int ALL_SLOTS = 0xff;

  private static final int SLOTS = 8;
  private static final int REFERENCES = 7;

  /** The first four are in the order of {@code frame_type}. */
  enum Kind {
    KEY,
    INTER,
    INTRA_ONLY,
    SWITCH,
    /** No new frame: it shows one that is in a slot. */
    EXISTING
  }

  /** Looks at the first four bits: not an existing frame, a keyframe, and shown. */
  static boolean isShownKeyframe(ByteBuffer payload) {
    return payload.hasRemaining() && payload.get(0) >> 4 == 0b0_00_1;
  }

  /**
   * Returns whether it is a shown keyframe that has, and is to be shown at, its sequence's size.
   */
  static boolean isPlainKeyframe(ByteBuffer payload, SequenceHeader sequence) {
    Bits bits = new Bits(payload);
    bits.skip(4);
    skipTools(bits, sequence);
    boolean ownSize = bits.flag();
    bits.skip(sequence.orderHintBits());
    boolean narrowed = sequence.superResolution() && bits.flag();
    boolean ownRenderSize = bits.flag();
    return isShownKeyframe(payload) && !ownSize && !narrowed && !ownRenderSize;
  }

  private static void skipTools(Bits bits, SequenceHeader sequence) {
    bits.skip(1); // disable_cdf_update
    if (sequence.screenTools().in(bits)) {
      bits.skip(sequence.integerMotion() == SequenceHeader.Setting.BY_FRAME ? 1 : 0);
    }
  }

  /** Reads a header as far as its references, as section 5.9 of the specification lays it out. */
  static FrameHeader read(ByteBuffer payload, SequenceHeader sequence) {
    Bits bits = new Bits(payload);
    if (bits.flag()) {
      return new FrameHeader(Kind.EXISTING, true, 1 << bits.read(3), 0);
    }
    Kind kind = Kind.values()[bits.read(2)];
    boolean shown = bits.flag();
    bits.skip(shown ? 0 : 1); // showable_frame
    boolean resets = kind == Kind.SWITCH || (kind == Kind.KEY && shown);
    boolean intra = kind == Kind.KEY || kind == Kind.INTRA_ONLY;
    boolean errorResilient = resets || bits.flag();
    skipTools(bits, sequence);
    bits.skip(kind == Kind.SWITCH ? 0 : 1); // frame_size_override_flag
    bits.skip(sequence.orderHintBits());
    bits.skip(intra || errorResilient ? 0 : 3); // primary_ref_frame
    int writes = resets ? ALL_SLOTS : bits.read(SLOTS);
    if (intra) {
      return new FrameHeader(kind, shown, 0, writes);
    }
    bits.skip(errorResilient ? SLOTS * sequence.orderHintBits() : 0); // ref_order_hint
    // With "short signalling", the references follow from what all slots hold.
    int reads = sequence.orderHintBits() > 0 && bits.flag() ? ALL_SLOTS : 0;
    for (int reference = 0; reference < REFERENCES && reads != ALL_SLOTS; reference++) {
      reads |= 1 << bits.read(3);
    }
    return new FrameHeader(kind, shown, reads, writes);
  }
}
