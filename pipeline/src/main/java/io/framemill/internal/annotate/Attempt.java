package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Words;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Captioner;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Collections;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One maker's try at one clip. If it fails, it takes no more steps, and costs the others nothing.
 */
final class Attempt {
  private final ShardLine shard;
  private final String id;
  private final int maker;
  private final ViewWork work;
  private String framesHash = "";
  private @Nullable VideoException failure;
  private OptionalLong askedAt = OptionalLong.empty();

  Attempt(ShardLine shard, String id, int maker, ViewWork work) {
    this.shard = shard;
    this.id = id;
    this.maker = maker;
    this.work = work;
  }

  int maker() {
    return maker;
  }

  void step(PluginInstance.Action<ViewWork> action) {
    try {
      if (failure == null) {
        action.on(work);
      }
    } catch (VideoException | IOException e) {
      fail(verdictOn(e));
    }
  }

  private static VideoException verdictOn(Exception thrown) {
    return thrown instanceof IOException cause
        ? new VideoException(Reason.IO, Words.cause(cause) + "; run again to retry it")
        : (VideoException) thrown;
  }

  void fail(VideoException cause) {
    if (failure == null) {
      failure = cause;
      work.abandon();
    }
  }

  boolean wants(int slot) {
    try {
      return failure == null && work.wants(slot);
    } catch (VideoException | IOException e) {
      fail(verdictOn(e));
      return false;
    }
  }

  void finish(String hashOfFrames) {
    framesHash = hashOfFrames;
    step(ViewWork::finish);
  }

  boolean tryToAsk() {
    if (failure != null || work.tryToAsk()) {
      askedAt = OptionalLong.of(System.nanoTime());
    }
    return isAsked();
  }

  boolean isAsked() {
    return askedAt.isPresent();
  }

  void flush() {
    step(ViewWork::flush);
  }

  /**
   * Returns whether it has its answer, or has waited too long for it.
   *
   * @param timeoutSeconds 0 for the default
   */
  boolean isOver(double timeoutSeconds) {
    double allowed = timeoutSeconds > 0 ? timeoutSeconds : (double) work.patience().toSeconds();
    if (failure == null
        && !work.isAnswered()
        && (System.nanoTime() - askedAt.orElseThrow()) / 1e9 > allowed) {
      fail(
          new VideoException(
              Reason.TIMEOUT,
              "no answer came within "
                  + Words.duration(allowed)
                  + "; run again, or raise --videoTimeoutSeconds"));
    }
    return failure != null || work.isAnswered();
  }

  /** Returns an entry for each of so many columns. */
  StoredPass.Answer answer(int columns) throws Captioner.UnusableException {
    try {
      if (failure == null) {
        return new StoredPass.Answer(
            shard,
            maker,
            work.values().stream().map(value -> ColumnEntry.of(id, framesHash, value)).toList());
      }
    } catch (Captioner.UnusableException e) {
      throw e;
    } catch (VideoException | IOException e) {
      fail(verdictOn(e));
    }
    return new StoredPass.Answer(
        shard,
        maker,
        Collections.nCopies(columns, ColumnEntry.failed(id, framesHash, requireNonNull(failure))));
  }

  void abandon() {
    work.abandon();
  }
}
