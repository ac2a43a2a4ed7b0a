package io.framemill.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.framemill.internal.history.History;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.request.VideoRequest;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request, and what earlier runs learnt of its video.
 *
 * @param listed whether the input has it; if not, the request only stands in for it
 */
public record TrackedVideo(VideoRequest request, List<Outcome> outcomes, boolean listed)
    implements Serializable {
  /** Merges the manifest rows of each id, and gives each video of either list its outcomes. */
  public static List<TrackedVideo> join(
      List<VideoRequest> rows, List<Outcome> outcomes, String input) {
    Map<String, List<Outcome>> byVideo =
        outcomes.stream().collect(groupingBy(Outcome::videoId, TreeMap::new, toList()));
    List<TrackedVideo> videos = new ArrayList<>();
    rows.stream()
        .collect(groupingBy(VideoRequest::id, TreeMap::new, toList()))
        .forEach(
            (id, ofId) ->
                videos.add(
                    new TrackedVideo(
                        VideoRequest.merge(ofId, input),
                        requireNonNullElse(byVideo.remove(id), List.of()),
                        true)));
    byVideo.forEach(
        (id, stored) -> {
          History history = new History(stored);
          if (history.hasLine(false)) {
            videos.add(
                new TrackedVideo(VideoRequest.ofStored(id, history.source()), stored, false));
          }
        });
    return videos;
  }

  /** Returns whether planning is likely to open a file, which other videos may share. */
  public boolean needsItsFile() {
    // Even sampling the content of a video in a Parquet file takes unpacking its neighbours.
    return request.location().parquetCell().isPresent()
        || (listed && !request.location().isNamed() && !new History(outcomes).isComplete());
  }
}
