package io.framemill.internal.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.framemill.internal.clip.Piece;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.VideoRequest;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A request, and outcomes of its video: those of earlier runs until it is planned, and then this
 * run's.
 */
public record TrackedVideo(VideoRequest request, List<Outcome> outcomes) implements Serializable {
  /** Merges the manifest rows of each id, and gives each video its outcomes. */
  public static List<TrackedVideo> join(
      List<VideoRequest> rows, List<Outcome> outcomes, String input) {
    Map<String, List<Outcome>> byVideo = outcomes.stream().collect(groupingBy(Outcome::videoId));
    return rows.stream()
        .collect(groupingBy(VideoRequest::id, TreeMap::new, toList()))
        .values()
        .stream()
        .map(ofId -> VideoRequest.merge(ofId, input))
        .map(request -> new TrackedVideo(request, byVideo.getOrDefault(request.id(), List.of())))
        .toList();
  }

  /** Returns whether planning is likely to open a file, which other videos may share. */
  public boolean needsItsFile() {
    // Even sampling the content of a video in a Parquet file takes unpacking its neighbours.
    return request.location().parquetCell().isPresent()
        || (!request.location().isNamed() && !new History(outcomes).isComplete());
  }

  /** Returns the pieces that this run is to write of it. */
  public Stream<Piece> pieces() {
    return pending().map(pending -> pending.piece(request));
  }

  /** Returns those that are to go into new shards, and take no old rows' place. */
  Stream<Piece> newPieces() {
    return pending()
        .filter(pending -> pending.shard() == null)
        .map(pending -> pending.piece(request));
  }

  private Stream<Outcome> pending() {
    return outcomes.stream().filter(outcome -> outcome.kind() == Outcome.Kind.PENDING);
  }

  boolean has(Outcome.Kind kind) {
    return outcomes.stream().anyMatch(outcome -> outcome.kind() == kind);
  }
}
