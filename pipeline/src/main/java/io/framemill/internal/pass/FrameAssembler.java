package io.framemill.internal.pass;

import static java.util.Comparator.comparingInt;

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

  /** Something that takes frames, such as a row. It allocates when it gets its first. */
  interface Buffer {
    /** Returns the frame for each of its slots. */
    int[] frames();

    /** Returns what it holds of pixels while it is being filled. */
    default long bytes() {
      return 0;
    }

    void put(int slot, SourceFrame frame) throws VideoException, IOException;

    /** Hands the buffer on, and lets go of its memory. */
    void finish() throws VideoException, IOException;
  }

  /** Reads distinct, rising frames. */
  @FunctionalInterface
  interface Frames {
    void read(int[] frames, HeldFrames.Receiver receiver) throws VideoException, IOException;
  }

  private record Use(int frame, Buffer buffer, int slot) {}

  /** A buffer, the frame after which it can be handed on, and what is done then. */
  private record Waiting(Buffer buffer, int doneAt, Runnable then) {}

  private final Frames source;
  private final long budget;
  private final Deque<Waiting> unfinished = new ArrayDeque<>();

  FrameAssembler(Frames source, long budget) {
    this.source = source;
    this.budget = budget;
  }

  /** Adds the next buffer; if it does not fit beside the earlier ones, those are read first. */
  void add(Buffer buffer, Runnable whenFinished) throws VideoException, IOException {
    IntSummaryStatistics span = Arrays.stream(buffer.frames()).summaryStatistics();
    long held = bytesHeldAt(span.getMin());
    if (held > 0 && held + buffer.bytes() > budget) {
      flush();
    }
    unfinished.add(
        new Waiting(
            buffer,
            Math.max(span.getMax(), unfinished.isEmpty() ? 0 : unfinished.getLast().doneAt),
            whenFinished));
  }

  private long bytesHeldAt(int frame) {
    long held = 0;
    for (Iterator<Waiting> latestFirst = unfinished.descendingIterator(); latestFirst.hasNext(); ) {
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
    for (Waiting waiting : unfinished) {
      int[] frames = waiting.buffer.frames();
      for (int slot = 0; slot < frames.length; slot++) {
        all.add(new Use(frames[slot], waiting.buffer, slot));
      }
    }
    all.sort(comparingInt(Use::frame));
    Queue<Use> uses = new ArrayDeque<>(all);
    // A buffer must be free to go, with all that it holds, once it has been handed on.
    all.clear();
    source.read(
        uses.stream().mapToInt(Use::frame).distinct().toArray(),
        frame -> {
          while (!uses.isEmpty() && uses.element().frame == frame.index()) {
            Use use = uses.remove();
            use.buffer.put(use.slot, frame);
          }
          while (!unfinished.isEmpty() && unfinished.getFirst().doneAt <= frame.index()) {
            Waiting full = unfinished.removeFirst();
            full.buffer.finish();
            full.then.run();
          }
        });
  }
}
