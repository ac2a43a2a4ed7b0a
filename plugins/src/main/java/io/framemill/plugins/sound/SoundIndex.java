package io.framemill.plugins.sound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Where each chunk of a sound track lies on its video's clock. Immutable.
 *
 * <p>AAC and AC-3 fill some bands with random numbers, so what a decoder gives depends on where it
 * started. Chunks are therefore grouped into <em>blocks</em>, and every read decodes a block from
 * the same place: a little before it, with a new decoder.
 */
public final class SoundIndex {
  /** A short video is one block, and so decodes just as it does in other programs. */
  private static final int CHUNKS_OF_FIRST_BLOCK = 12;

  private static final int CHUNKS_OF_A_BLOCK = 4;

  /** Opus needs a fraction of this to settle, and HE-AAC half of it to meet its next header. */
  private static final double RUN_UP_SECONDS = 1;

  /** Sound that goes further back than this has a clock of its own, and cannot be placed. */
  private static final double MOST_OVERLAP_SECONDS = 1;

  private final int track;
  private final List<Chunk> chunks = new ArrayList<>();

  /** The numbers of the chunks that are heard, in order of time. Each lasts until the next. */
  private final List<Integer> heard = new ArrayList<>();

  private final double[] starts;
  private final List<Loss> losses = new ArrayList<>();
  private final boolean fixedSize;

  SoundIndex(TrackScan.Result scanned, VideoClock clock) {
    track = scanned.number();
    fixedSize = scanned.fixedSize();
    double lastShift = 0;
    for (Chunk inFile : scanned.chunks()) {
      double shift = clock.shiftOf(inFile.start(), inFile.first().position());
      Chunk chunk = inFile.shiftedBy(shift);
      if (chunk.isHeard()) {
        if (shift == lastShift
            && !heard.isEmpty()
            && onset(chunk) < onset(lastHeard()) - MOST_OVERLAP_SECONDS) {
          losses.add(new Loss(Loss.Kind.DOUBLED, onset(chunk), lastHeard().end()));
        }
        while (!heard.isEmpty() && onset(lastHeard()) >= onset(chunk)) {
          heard.remove(heard.size() - 1);
        }
        heard.add(chunks.size());
        lastShift = shift;
      }
      chunks.add(chunk);
    }
    starts = heard.stream().map(chunks::get).mapToDouble(SoundIndex::onset).toArray();
    if (scanned.cutOff()) {
      // The cut may lie within the last packet.
      losses.add(
          Loss.cutOffAt(
              heard.isEmpty()
                  ? 0
                  : lastHeard().end() - lastHeard().seconds() / lastHeard().packets()));
    }
  }

  private static double onset(Chunk chunk) {
    return chunk.start() + chunk.heardFrom();
  }

  private Chunk lastHeard() {
    return chunks.get(heard.get(heard.size() - 1));
  }

  int track() {
    return track;
  }

  Chunk chunk(int number) {
    return chunks.get(number);
  }

  /** Returns whether a chunk's last packet is the track's, which a recording may stop within. */
  boolean endsWith(int number) {
    return number == chunks.size() - 1;
  }

  /** Returns what is known to be lost without decoding. */
  List<Loss> losses() {
    return losses;
  }

  boolean hasFixedSize() {
    return fixedSize;
  }

  /** Returns the numbers of the chunks that may be heard between two times. */
  List<Integer> heardBetween(double from, double to) {
    return heard.subList(Math.max(0, heardUpTo(from) - 1), heardUpTo(to));
  }

  private int heardUpTo(double time) {
    int found = Arrays.binarySearch(starts, time);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Returns the number of the first sample that is no longer a chunk's, at some rate. */
  long endOf(int number, int rate) {
    int next = Collections.binarySearch(heard, number) + 1;
    Chunk own = chunks.get(number);
    long end = own.sampleAt(own.heardTo(), rate);
    if (next == heard.size()) {
      return end;
    }
    Chunk following = chunks.get(heard.get(next));
    return Math.min(end, following.sampleAt(following.heardFrom(), rate));
  }

  /** Returns the first chunk of a chunk's block. */
  static int blockOf(int number) {
    return number < CHUNKS_OF_FIRST_BLOCK ? 0 : number - number % CHUNKS_OF_A_BLOCK;
  }

  /** Returns the chunk at which the decoding of a block starts. */
  int runUpTo(int block) {
    int first = block;
    for (double seconds = 0; first > 0 && seconds < RUN_UP_SECONDS; ) {
      seconds += chunks.get(--first).seconds();
    }
    return first;
  }

  /** Returns about how much memory this takes. */
  public long bytes() {
    return 150L * chunks.size();
  }
}
