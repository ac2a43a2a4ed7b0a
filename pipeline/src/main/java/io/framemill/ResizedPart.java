package io.framemill;

import io.framemill.internal.pass.ResizedFrames;
import java.io.Serializable;

/**
 * A {@link DecodedPart} as tensor bytes, in one view. {@link WriteDataset} joins these into rows.
 */
public final class ResizedPart implements Serializable {
  private static final long serialVersionUID = 2;

  final String shard;
  final int piece;
  final ResizedFrames resized;

  ResizedPart(String shard, int piece, ResizedFrames resized) {
    this.shard = shard;
    this.piece = piece;
    this.resized = resized;
  }

  /** Returns the id of the row that it goes into. */
  public String rowId() {
    return resized.row().header().id();
  }
}
