package io.framemill.internal.history;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One thing that one run learnt of a video. Plans and receipts are lists of these. */
public sealed interface Outcome extends Serializable {
  /** Returns which run learnt it, and how that saw the video. */
  Sighting sighting();

  default String run() {
    return sighting().run();
  }

  default String videoId() {
    return sighting().videoId();
  }

  default Fingerprint fingerprint() {
    return sighting().fingerprint();
  }

  @JsonValue
  default StoredOutcome stored() {
    return StoredOutcome.of(this);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Outcome of(StoredOutcome stored) {
    return stored.toOutcome();
  }

  /** One that is about a share of the video, in a shard. */
  sealed interface InShard extends Outcome {
    String shard();

    Share share();
  }

  /** It was dealt to a shard. That stands as a failure until a receipt says more. */
  record Planned(Sighting sighting, String shard, Share share) implements InShard {}

  /**
   * It was decoded. Rows hold until they are replaced; no rows, until the video's frames change.
   */
  record Decoded(Sighting sighting, String shard, Share share, DecodeReport report)
      implements InShard {
    public boolean hasRows() {
      return report.rows() > 0;
    }

    public Decoded seenAs(Sighting other) {
      return new Decoded(other, shard, share, report);
    }
  }

  /** Its rows are to change. Until they have, the video is stale. */
  record Edit(Sighting sighting, String shard, Share share, Change change) implements InShard {
    /** What becomes of the rows. */
    public enum Change {
      /** They get the video's new text. */
      TEXT,
      /** They go, for any that are planned in their shard. */
      FRAMES
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Edit of(StoredOutcome stored) {
      return (Edit) stored.toOutcome();
    }

    /** Returns the work of giving rows new text, which is that of copying them. */
    public long cost() {
      return change == Change.TEXT ? share.bytes() : 0;
    }
  }

  /**
   * It gave no rows.
   *
   * @param shard null unless it failed while that shard was written
   * @param share null if the whole video failed before it had a plan
   */
  record Failed(
      Sighting sighting,
      @Nullable String shard,
      @Nullable Share share,
      Reason reason,
      String message)
      implements Outcome {
    public static Failed of(
        Sighting sighting, @Nullable String shard, @Nullable Share share, VideoException cause) {
      return new Failed(sighting, shard, share, cause.reason(), cause.getMessage());
    }

    /** Returns whether a changed video with this verdict is sound, and rightly has no rows. */
    public static boolean replacesRows(Reason reason) {
      return reason == Reason.TOO_SHORT || reason == Reason.DROPPED;
    }

    /** Returns it as one that a later run met and left standing. */
    public Failed carriedTo(String laterRun) {
      return new Failed(sighting.by(laterRun), null, share, reason, message);
    }
  }

  /**
   * The video has changed since its rows were written.
   *
   * @param message what keeps it from being made anew, if anything does
   */
  record Stale(Sighting sighting, @Nullable String message) implements Outcome {}

  /** It is again as it was then, or its files have only been copied or touched. */
  record Fresh(Sighting sighting) implements Outcome {}

  /** It is no longer listed, and all that earlier runs learnt of it is to be forgotten. */
  record Pruned(Sighting sighting) implements Outcome {}
}
