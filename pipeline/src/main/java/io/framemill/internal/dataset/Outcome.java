package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.framemill.internal.clip.ClipReader;
import io.framemill.internal.clip.ClipSet;
import io.framemill.internal.clip.DecodeReport;
import io.framemill.internal.clip.Estimate;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.input.VideoRequest;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One thing that one run learnt of a video. Plans and receipts are lists of these.
 *
 * @param clips those that it is about; null for the whole video
 * @param estimate the plan that the clips belong to
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Outcome(
    Kind kind,
    String run,
    String videoId,
    String source,
    Fingerprint fingerprint,
    @Nullable String shard,
    @Nullable ClipSet clips,
    @Nullable Estimate estimate,
    @Nullable Reason reason,
    @Nullable String message,
    @JsonProperty("served") @Nullable DecodeReport report)
    implements Serializable {

  /** What was learnt. */
  public enum Kind {
    /** These clips were dealt to a shard. It stands as a failure until a receipt says more. */
    PENDING,
    FAILED,
    WRITTEN,
    /**
     * These clips all failed a rule of {@code --keep}. It holds until the video's frames change.
     */
    DROPPED,
    /** The video has changed since its rows were written. */
    STALE,
    /** It is again as it was then, or its files have only been copied or touched. */
    FRESH,
    /** Its rows in this shard are to get its new text. Until they have, it is stale. */
    TEXT_CHANGED,
    /**
     * Its rows in this shard are to go, for any that are pending there. Until then, it is stale.
     */
    FRAMES_CHANGED,
    /** It is no longer listed, and all that earlier runs learnt of it is to be forgotten. */
    PRUNED
  }

  /** Returns an outcome about a whole video. */
  public static Outcome of(Kind kind, String run, VideoRequest video, Fingerprint fingerprint) {
    return new Outcome(
        kind,
        run,
        video.id(),
        video.location().describe(),
        fingerprint,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /**
   * Returns the outcome that says a piece is to be written, and into which shard if that is known.
   */
  public static Outcome pending(String run, Piece piece, @Nullable String shard) {
    VideoRequest video = piece.request();
    return new Outcome(
        Kind.PENDING,
        run,
        video.id(),
        video.location().describe(),
        piece.fingerprint(),
        shard,
        piece.clips(),
        piece.plan(),
        null,
        null,
        null);
  }

  /** Returns the plan to change the rows of a written outcome. */
  public static Outcome edit(
      Kind kind, String run, VideoRequest video, Fingerprint fingerprint, Outcome written) {
    return new Outcome(
        kind,
        run,
        video.id(),
        video.location().describe(),
        fingerprint,
        written.shard,
        written.clips,
        written.estimate,
        null,
        null,
        null);
  }

  boolean hasAllClips() {
    return requireNonNull(clips).size() >= requireNonNull(estimate).clips();
  }

  /** Returns whether this shows that the clips of an earlier outcome are no longer the video's. */
  boolean outdates(Outcome earlier) {
    // A stale video keeps all that it had, and a file that was not seen may be as it was.
    if (run.compareTo(earlier.run) <= 0
        || kind == Kind.STALE
        || editsAShard()
        || fingerprint.equals(Fingerprint.NONE)) {
      return false;
    }
    return !fingerprint.givesSameFrames(earlier.fingerprint)
        || (estimate != null && !earlier.belongsTo(estimate));
  }

  /** Returns whether its clips are those of a plan. */
  public boolean belongsTo(Estimate plan) {
    return requireNonNull(estimate).matches(plan);
  }

  public boolean editsAShard() {
    return kind == Kind.TEXT_CHANGED || kind == Kind.FRAMES_CHANGED;
  }

  /** Returns the work of giving rows new text, which is that of copying them; of any other, 0. */
  public long copyCost() {
    return kind == Kind.TEXT_CHANGED
        ? requireNonNull(estimate).shareOf(requireNonNull(clips).size()).bytes()
        : 0;
  }

  /** Returns this written outcome, once its rows have the text of an edit. */
  Outcome withTextOf(Outcome edit) {
    return new Outcome(
        kind,
        edit.run,
        videoId,
        edit.source,
        edit.fingerprint,
        shard,
        clips,
        estimate,
        null,
        null,
        report);
  }

  /** Returns this stale mark with what keeps the video from being made anew. */
  public Outcome because(VideoRequest video, VideoException cause) {
    String text = video.named(cause).getMessage();
    return new Outcome(
        kind, run, videoId, source, fingerprint, shard, clips, estimate, null, text, null);
  }

  /** Returns the piece that a pending outcome is about. */
  public Piece piece(VideoRequest video) {
    return new Piece(video, fingerprint, estimate, requireNonNull(clips));
  }

  public Outcome failed(VideoRequest video, VideoException cause) {
    String text = video.named(cause).getMessage();
    return new Outcome(
        Kind.FAILED,
        run,
        videoId,
        source,
        fingerprint,
        shard,
        clips,
        estimate,
        cause.reason(),
        text,
        null);
  }

  /** Returns this pending outcome, once its piece has been decoded. */
  public Outcome decoded(DecodeReport how) {
    return new Outcome(
        how.rows() > 0 ? Kind.WRITTEN : Kind.DROPPED,
        run,
        videoId,
        source,
        fingerprint,
        shard,
        how.clips(),
        estimate,
        null,
        null,
        how);
  }

  /** Returns this failure as one that a later run met and left standing. */
  public Outcome carriedTo(String laterRun) {
    return new Outcome(
        kind, laterRun, videoId, source, fingerprint, null, clips, estimate, reason, message, null);
  }

  /** Returns whether the next run tries again without being asked. */
  public boolean willBeRetried() {
    return kind == Kind.PENDING || ClipReader.mayPass(reason);
  }
}
