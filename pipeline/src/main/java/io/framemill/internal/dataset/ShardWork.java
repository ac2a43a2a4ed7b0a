package io.framemill.internal.dataset;

import static java.util.Comparator.comparing;

import io.framemill.internal.history.Outcome;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Piece;
import java.io.Serializable;
import java.util.List;

/**
 * What a run is to do to one shard.
 *
 * @param pieces what is decoded into it
 * @param edits what becomes of rows that it has; none for a new shard
 */
public record ShardWork(String name, List<Piece> pieces, List<Edit> edits) implements Serializable {
  /** A video as it is now, and the outcome that plans a change to its rows. */
  public record Edit(VideoRequest request, Outcome.Edit outcome) implements Serializable {}

  public static ShardWork of(String name, List<Piece> pieces) {
    return new ShardWork(name, pieces, List.of());
  }

  /** Joins what several groups want of one shard, in an order that does not depend on theirs. */
  public static ShardWork join(List<ShardWork> shares) {
    return new ShardWork(
        shares.get(0).name,
        shares.stream()
            .flatMap(share -> share.pieces.stream())
            .sorted(comparing(Piece::request, VideoRequest.BY_FILE))
            .toList(),
        shares.stream().flatMap(share -> share.edits.stream()).toList());
  }
}
