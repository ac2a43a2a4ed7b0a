package io.framemill;

import io.framemill.internal.dataset.ShardWork;
import java.io.Serializable;
import java.util.List;

/** The clips that one file of the dataset is to hold. It has no pixels. */
public final class ShardPlan implements Serializable {
  private static final long serialVersionUID = 3;

  final ShardWork work;

  ShardPlan(ShardWork work) {
    this.work = work;
  }

  /** Returns the ids of the videos that have clips in it. */
  public List<String> videoIds() {
    return work.pieces().stream().map(piece -> piece.request().id()).distinct().toList();
  }
}
