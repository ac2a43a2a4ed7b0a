package io.framemill.internal.history;

import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.video.Fingerprint;
import java.io.Serializable;

/** Where a run found a video, and what it was like then. */
public record Sighting(String run, String videoId, String source, Fingerprint fingerprint)
    implements Serializable {
  public static Sighting of(String run, VideoRequest video, Fingerprint fingerprint) {
    return new Sighting(run, video.id(), video.location().describe(), fingerprint);
  }

  public static Sighting of(String run, Piece piece) {
    return of(run, piece.request(), piece.fingerprint());
  }

  Sighting by(String otherRun) {
    return new Sighting(otherRun, videoId, source, fingerprint);
  }

  boolean isAfter(Sighting other) {
    return run.compareTo(other.run) > 0;
  }
}
