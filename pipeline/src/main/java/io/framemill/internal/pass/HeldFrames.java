package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.isolate.Failures;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.spi.Frame;
import io.framemill.spi.Region;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a pass. Those that a later stage may need are held, as far as the budget goes, so
 * that it does not decode them again.
 */
final class HeldFrames implements AutoCloseable {
  /** Takes a frame, which is valid only during the call. */
  @FunctionalInterface
  interface Receiver {
    void accept(SourceFrame frame) throws VideoException, IOException;
  }

  /** What a stage needs of a frame, from least to most. */
  enum Need {
    /** Only what tells where its bars are. If it is decoded for that, it is held too. */
    EDGES,
    /** Only what the rules' extractors take of it. It is then held too. */
    PREVIEWS,
    /** Its pixels, for rules that go by resized frames or by another crop. It is then held too. */
    PIXELS_TO_JUDGE,
    PIXELS
  }

  private record Held(SourceFrame withoutPixels, Frame.@Nullable Retained pixels) {}

  private final SampledVideo sampled;
  private final Deadline deadline;
  private final MemoryBudget budget;
  private final Map<Integer, Held> held = new HashMap<>();

  /** For each frame that the sampler sees, how many clips have a stage still to pass with it. */
  private final int[] claims;

  private IntPredicate mayBePicked = frame -> false;

  HeldFrames(SampledVideo sampled, Deadline deadline, MemoryBudget budget) {
    this.sampled = sampled;
    this.deadline = deadline;
    this.budget = budget;
    claims = new int[sampled.info().frameCount()];
  }

  /** Decodes distinct, rising frames, and holds none. */
  void decode(int[] frames, Receiver receiver) throws VideoException, IOException {
    sampled
        .video()
        .read(
            frames,
            (index, frame) -> {
              try {
                receiver.accept(new SourceFrame(index, frame));
              } catch (IOException e) {
                // Only a verdict may pass through a decoder.
                throw Failures.of(e);
              }
            });
  }

  /** Hands over distinct, rising frames, and decodes those that are not held. */
  void read(int[] frames, Need need, Receiver receiver) throws VideoException, IOException {
    Deque<Integer> atHand =
        new ArrayDeque<>(Arrays.stream(frames).filter(frame -> has(frame, need)).boxed().toList());
    decode(
        Arrays.stream(frames).filter(frame -> !has(frame, need)).toArray(),
        frame -> {
          handOver(atHand, frame.index(), receiver);
          if (need != Need.PIXELS) {
            hold(frame);
          }
          receiver.accept(frame);
        });
    handOver(atHand, Integer.MAX_VALUE, receiver);
  }

  private void handOver(Deque<Integer> frames, int before, Receiver receiver)
      throws VideoException, IOException {
    while (!frames.isEmpty() && frames.getFirst() < before) {
      deadline.check();
      int index = frames.removeFirst();
      Held frame = requireNonNull(held.get(index));
      receiver.accept(frame.withoutPixels.withPixels(frame.pixels));
      // RGB is twice the size that the budget counts. The receiver may have freed the whole frame.
      if (frame.pixels != null && held.containsKey(index)) {
        frame.pixels.dropConversions();
      }
    }
  }

  boolean has(int frame, Need need) {
    Held found = held.get(frame);
    return found != null && (need.compareTo(Need.PREVIEWS) <= 0 || found.pixels != null);
  }

  /** Returns whether all that is held of a frame are previews, and those of another crop. */
  boolean hasOnlyOtherPreviews(int frame, @Nullable Region crop) {
    Held found = held.get(frame);
    return found != null && found.pixels == null && !found.withoutPixels.isPreviewed(crop);
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  /** Holds a frame that has just been decoded, and says whether there was room. */
  boolean hold(SourceFrame decoded) throws VideoException {
    if (!budget.hasRoomForAFrame()) {
      return false;
    }
    Frame.Retained pixels = decoded.pixels().retain();
    budget.addFrames(pixels.bytes());
    free(decoded.index());
    held.put(decoded.index(), new Held(decoded.withPixels(null), pixels));
    return true;
  }

  /** Holds the previews of a frame for which there is no room, while it may be picked. */
  void holdPreviews(SourceFrame decoded) {

    held.putIfAbsent(decoded.index(), new Held(decoded.withPixels(null), null));
  }

  /** Keeps those of a clip's frames whose pixels are held, until they are released. */
  void claim(int[] frames) {
    Arrays.stream(frames).forEach(frame -> claims[frame - sampled.offset()]++);
  }

  void release(int[] frames) {
    for (int frame : frames) {
      claims[frame - sampled.offset()]--;
      freeIfUnwanted(frame);
    }
  }

  /** Keeps all that is held until {@link #keepOnly}, since more clips are about to claim it. */
  void keepAll() {
    mayBePicked = frame -> true;
  }

  /** Frees the frames that no clip has claimed, and that the sampler will not pick either. */
  void keepOnly(IntPredicate mayStillBePicked) {
    mayBePicked = mayStillBePicked;
    List.copyOf(held.keySet()).forEach(this::freeIfUnwanted);
  }

  private void freeIfUnwanted(int frame) {
    boolean claimed = claims[frame - sampled.offset()] > 0 && has(frame, Need.PIXELS);
    if (!claimed && !mayBePicked.test(frame)) {
      free(frame);
    }
  }

  private void free(int frame) {
    Held gone = held.remove(frame);
    if (gone != null && gone.pixels != null) {
      budget.addFrames(-gone.pixels.bytes());
      gone.pixels.close();
    }
  }

  /** Frees all frames, claimed or not. */
  void clear() {
    List.copyOf(held.keySet()).forEach(this::free);
  }

  @Override
  public void close() {
    clear();
  }
}
