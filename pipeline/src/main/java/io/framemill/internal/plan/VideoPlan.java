package io.framemill.internal.plan;

import io.framemill.internal.history.Outcome;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.sample.Survey;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do of one video, and what it has to record of it.
 *
 * @param toDeal the piece that goes into new shards, if there is one
 * @param seams where that is best cut
 * @param inPlace by shard, the pieces that take the place of old rows
 */
public record VideoPlan(
    VideoRequest request,
    List<Outcome> outcomes,
    @Nullable Piece toDeal,
    Survey.Seams seams,
    Map<String, Piece> inPlace)
    implements Serializable {
  static VideoPlan withoutPieces(VideoRequest request, List<Outcome> outcomes) {
    return new VideoPlan(request, outcomes, null, Survey.Seams.ANYWHERE, Map.of());
  }

  /** Returns all that is to be decoded of it. */
  Optional<Share> work() {
    return Stream.concat(Stream.ofNullable(toDeal), inPlace.values().stream())
        .map(Piece::share)
        .reduce((one, other) -> new Share(one.plan(), one.units().plus(other.units())));
  }

  Stream<Outcome.Edit> edits() {
    return outcomes.stream().filter(Outcome.Edit.class::isInstance).map(Outcome.Edit.class::cast);
  }

  Optional<Outcome.Failed> failure() {
    return outcomes.stream()
        .filter(Outcome.Failed.class::isInstance)
        .map(Outcome.Failed.class::cast)
        .findFirst();
  }
}
