package io.framemill;

import io.framemill.internal.clip.Piece;
import java.io.Serializable;
import java.util.List;

/** The clips that one file of the dataset is to hold. It has no pixels. */
public final class ShardPlan implements Serializable {
  private static final long serialVersionUID = 2;

  final String name;
  final List<Piece> pieces;

  ShardPlan(String name, List<Piece> pieces) {
    this.name = name;
    this.pieces = pieces;
  }

  /** Returns the ids of the videos that have clips in it. */
  public List<String> videoIds() {
    return pieces.stream().map(piece -> piece.request().id()).distinct().toList();
  }
}
