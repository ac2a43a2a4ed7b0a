package io.framemill.internal.clip;

import static java.util.Comparator.comparingInt;

import io.framemill.spi.Frame;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;

/**
 * Fills a sequence of buffers with frames, and hands each on as soon as it and all before it are
 * full. One read serves as many buffers as a memory budget allows, so a frame that several clips
 * share is decoded once, and a long clip streams through without ever being held whole.
 */
final class FrameAssembler {
  static final long BUDGET_BYTES = 128 << 20;

  /** Something that takes frames, such as a row. It allocates when it gets its first. */
  interface Buffer {
    /** Returns the frame for each of its slots. */
    int[] frames();

    long bytes();

    void put(int slot, int index, Frame frame) throws VideoException;

    /** Hands the buffer on, and lets go of its memory. */
    void finish() throws VideoException;
  }

  /** Reads distinct, rising frames. */
  @FunctionalInterface
  interface Frames {
    void read(int[] frames, Video.Receiver receiver) throws VideoException, IOException;
  }

  private record Use(int frame, Buffer buffer, int slot) {}

  /** A buffer, and the frame after which it can be handed on. */
  private record Waiting(Buffer buffer, int doneAt) {}

  private final Frames source;
  private final long budget;
  private final Deque<Waiting> pass = new ArrayDeque<>();

  FrameAssembler(Frames source, long budget) {
    this.source = source;
    this.budget = budget;
  }

  /** Adds the next buffer; if it does not fit beside the earlier ones, those are read first. */
  void add(Buffer buffer) throws VideoException, IOException {
    IntSummaryStatistics span = Arrays.stream(buffer.frames()).summaryStatistics();
    if (bytesHeldAt(span.getMin()) + buffer.bytes() > budget) {
      flush();
    }
    pass.add(
        new Waiting(buffer, Math.max(span.getMax(), pass.isEmpty() ? 0 : pass.getLast().doneAt)));
  }

  private long bytesHeldAt(int frame) {
    long held = 0;
    for (Iterator<Waiting> latestFirst = pass.descendingIterator(); latestFirst.hasNext(); ) {
      Waiting earlier = latestFirst.next();
      if (earlier.doneAt < frame) {
        break;
      }
      held += earlier.buffer.bytes();
    }
    return held;
  }

  /** Reads the frames of all buffers that were added. */
  void flush() throws VideoException, IOException {
    List<Use> all = new ArrayList<>();
    for (Waiting waiting : pass) {
      int[] frames = waiting.buffer.frames();
      for (int slot = 0; slot < frames.length; slot++) {
        all.add(new Use(frames[slot], waiting.buffer, slot));
      }
    }
    all.sort(comparingInt(Use::frame));
    Queue<Use> uses = new ArrayDeque<>(all);
    source.read(
        all.stream().mapToInt(Use::frame).distinct().toArray(),
        (index, frame) -> {
          while (!uses.isEmpty() && uses.element().frame == index) {
            Use use = uses.remove();
            use.buffer.put(use.slot, index, frame);
          }
          while (!pass.isEmpty() && pass.getFirst().doneAt <= index) {
            pass.removeFirst().buffer.finish();
          }
        });
  }
}
