package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.spi.Frame;
import io.framemill.spi.VideoException;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** Candidates that a picker has seen, kept so that the picked ones need no second decode. */
final class RetainedFrames implements AutoCloseable {
  private static final long MAX_BYTES = 256 << 20;

  private final NavigableMap<Integer, Frame.Retained> frames = new TreeMap<>();
  private long bytes;

  /** The first are kept, so that a second decode can start where they end. */
  void offer(int index, Frame frame) throws VideoException {
    if (bytes < MAX_BYTES) {
      Frame.Retained kept = frame.retain();
      frames.put(index, kept);
      bytes += kept.bytes();
    }
  }

  boolean has(int index) {
    return frames.containsKey(index);
  }

  Frame get(int index) {
    return requireNonNull(frames.get(index));
  }

  void release(int index) {
    Frame.Retained kept = frames.remove(index);
    if (kept != null) {
      bytes -= kept.bytes();
      kept.close();
    }
  }

  /** Frees the frames from some number on that are not needed. */
  void keepOnly(int from, IntPredicate needed) {
    frames.tailMap(from).keySet().stream()
        .filter(index -> !needed.test(index))
        .toList()
        .forEach(this::release);
  }

  @Override
  public void close() {
    keepOnly(0, index -> false);
  }
}
