package io.framemill;

import io.framemill.internal.pass.CopiedFrame;
import io.framemill.internal.pass.DecodedFrames;
import io.framemill.spi.RgbImage;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Neighbouring frames of one clip, upright and at full size. A long clip comes as many. */
public final class DecodedPart implements Serializable {
  private static final long serialVersionUID = 2;

  final String shard;
  final int piece;
  final DecodedFrames decoded;

  DecodedPart(String shard, int piece, DecodedFrames decoded) {
    this.shard = shard;
    this.piece = piece;
    this.decoded = decoded;
  }

  /** Returns its video's id. */
  public String videoId() {
    return decoded.part().video().videoId();
  }

  /** Returns its clip's number in the video: a row's {@code clip_index}. */
  public int clipIndex() {
    return decoded.part().position().clip();
  }

  /** Returns the number of each of its frames in the video. */
  public int[] frameIndices() {
    return Arrays.copyOfRange(
        decoded.part().frameIndices(),
        decoded.firstSlot(),
        decoded.firstSlot() + decoded.frames().size());
  }

  /** Returns its frames. Beam forbids changing them in place: use {@link #withFrames}. */
  public List<RgbImage> frames() {
    return decoded.frames().stream().map(CopiedFrame::rgb).toList();
  }

  /** Returns this part with other pictures, as many as it had. Their size does not matter. */
  public DecodedPart withFrames(List<RgbImage> frames) {
    if (frames.size() != decoded.frames().size()) {
      throw new IllegalArgumentException(
          "a part of " + decoded.frames().size() + " frames cannot take " + frames.size());
    }
    return new DecodedPart(
        shard,
        piece,
        decoded.withFrames(
            frames.stream()
                .map(image -> new CopiedFrame(image.size(), image.toBytes(), null))
                .toList()));
  }
}
