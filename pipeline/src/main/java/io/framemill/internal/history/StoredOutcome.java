package io.framemill.internal.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import org.jspecify.annotations.Nullable;

/** An {@link Outcome} as format 1 spells it in plans and receipts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredOutcome(
    Kind kind,
    String run,
    String videoId,
    String source,
    Fingerprint fingerprint,
    @Nullable String shard,
    @Nullable NumberSet clips,
    @Nullable Estimate estimate,
    @Nullable Reason reason,
    @Nullable String message,
    @Nullable DecodeReport served) {
  /** In the order in which the outcomes of one run count. */
  public enum Kind {
    PENDING,
    FAILED,
    WRITTEN,
    DROPPED,
    STALE,
    FRESH,
    TEXT_CHANGED,
    FRAMES_CHANGED,
    PRUNED
  }

  static StoredOutcome of(Outcome outcome) {
    Sighting sighting = outcome.sighting();
    Outcome.InShard placed = outcome instanceof Outcome.InShard it ? it : null;
    Outcome.Failed failed = outcome instanceof Outcome.Failed it ? it : null;
    Share share = placed != null ? placed.share() : failed != null ? failed.share() : null;
    return new StoredOutcome(
        kindOf(outcome),
        sighting.run(),
        sighting.videoId(),
        sighting.source(),
        sighting.fingerprint(),
        shardOf(outcome),
        share == null ? null : share.units(),
        share == null ? null : share.plan(),
        failed == null ? null : failed.reason(),
        failed != null
            ? failed.message()
            : outcome instanceof Outcome.Stale stale ? stale.message() : null,
        outcome instanceof Outcome.Decoded decoded ? decoded.report() : null);
  }

  static @Nullable String shardOf(Outcome outcome) {
    return outcome instanceof Outcome.InShard placed
        ? placed.shard()
        : outcome instanceof Outcome.Failed failed ? failed.shard() : null;
  }

  static Kind kindOf(Outcome outcome) {
    if (outcome instanceof Outcome.Decoded decoded) {
      return decoded.hasRows() ? Kind.WRITTEN : Kind.DROPPED;
    } else if (outcome instanceof Outcome.Edit edit) {
      return edit.change() == Outcome.Edit.Change.TEXT ? Kind.TEXT_CHANGED : Kind.FRAMES_CHANGED;
    } else if (outcome instanceof Outcome.Planned) {
      return Kind.PENDING;
    } else if (outcome instanceof Outcome.Failed) {
      return Kind.FAILED;
    } else if (outcome instanceof Outcome.Stale) {
      return Kind.STALE;
    }
    return outcome instanceof Outcome.Fresh ? Kind.FRESH : Kind.PRUNED;
  }

  Outcome toOutcome() {
    Sighting sighting = new Sighting(run, videoId, source, fingerprint);
    return switch (kind) {
      case PENDING -> new Outcome.Planned(sighting, requireNonNull(shard), share());
      case WRITTEN, DROPPED ->
          new Outcome.Decoded(sighting, requireNonNull(shard), share(), requireNonNull(served));
      case TEXT_CHANGED ->
          new Outcome.Edit(sighting, requireNonNull(shard), share(), Outcome.Edit.Change.TEXT);
      case FRAMES_CHANGED ->
          new Outcome.Edit(sighting, requireNonNull(shard), share(), Outcome.Edit.Change.FRAMES);
      case FAILED ->
          new Outcome.Failed(
              sighting,
              shard,
              estimate == null ? null : share(),
              requireNonNull(reason),
              requireNonNull(message));
      case STALE -> new Outcome.Stale(sighting, message);
      case FRESH -> new Outcome.Fresh(sighting);
      case PRUNED -> new Outcome.Pruned(sighting);
    };
  }

  private Share share() {
    return new Share(requireNonNull(estimate), requireNonNull(clips));
  }

  public Outcome with(Fingerprint other) {
    return new StoredOutcome(
            kind, run, videoId, source, other, shard, clips, estimate, reason, message, served)
        .toOutcome();
  }
}
