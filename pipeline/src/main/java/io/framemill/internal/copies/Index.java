package io.framemill.internal.copies;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Finds the clips that may be copies, with a fixed amount of work for each clip.
 *
 * <p>Each of its tables sorts all clips by a <i>band</i>: some bits of their sketches that a mirror
 * leaves alone. Copies differ in few bits, so some table has them near each other. A clip is
 * compared with its neighbours only, however many share its band. A band's first bits deal a table
 * into buckets.
 */
public record Index(int bucketBits) implements Serializable {
  /** Half go by the look, and half by the activity, which a logo and a fixed camera leave apart. */
  private static final int TABLES = 24;

  private static final int NEIGHBOURS = 64;
  private static final int CLIPS_A_BUCKET = 1 << 17;

  /** Unrelated clips differ by about 120. A calm copy has noise for its activity, and so by 64. */
  private static final int MOST_DISTANCE = 84;

  // The most clips that one is compared with in full.
  private static final int MOST_CANDIDATES = 4;
  private static final int MOST_OF_SAME_VIDEO = 2;

  private static final int[][] BANDS =
      IntStream.range(0, TABLES)
          .mapToObj(
              table ->
                  new Random(table).ints(0, Long.SIZE).distinct().limit(Integer.SIZE).toArray())
          .toArray(int[][]::new);

  private static final Comparator<Candidate> NEAREST_FIRST =
      comparingInt(Candidate::distance).thenComparingLong(Candidate::other);

  /** A clip, and another that it may be a copy of. */
  public record Candidate(long clip, long other, int distance, boolean ofSameVideo) {}

  public static Index forClips(long clips) {
    return new Index(Long.SIZE - Long.numberOfLeadingZeros(clips / CLIPS_A_BUCKET));
  }

  /** Returns each sketch in one bucket of each table. */
  public Map<Integer, List<Sketch>> deal(List<Sketch> sketches) {
    Map<Integer, List<Sketch>> buckets = new HashMap<>();
    for (int table = 0; table < TABLES; table++) {
      for (Sketch sketch : sketches) {
        int bucket =
            (int) (Integer.toUnsignedLong(band(table, sketch)) >>> (Integer.SIZE - bucketBits));
        buckets.computeIfAbsent(bucket * TABLES + table, any -> new ArrayList<>()).add(sketch);
      }
    }
    return buckets;
  }

  private static int band(int table, Sketch sketch) {
    long bits = table % 2 == 0 ? sketch.lookEven() : sketch.activityEven();
    int band = 0;
    for (int bit : BANDS[table]) {
      band = band << 1 | (int) (bits >>> bit & 1);
    }
    return band;
  }

  /**
   * Returns, for some clips of a bucket, the nearest of their neighbours that have lower numbers.
   * So links lead out of any crowd of equal clips, to the other copies.
   *
   * @param others those among which it looks
   */
  public static List<Candidate> search(int bucket, List<Sketch> clips, List<Sketch> others) {
    int table = bucket % TABLES;
    List<Sketch> distinct = withoutRepeats(others);
    long[] sorted = new long[distinct.size()];
    Arrays.setAll(sorted, at -> (long) band(table, distinct.get(at)) << Integer.SIZE | at);
    Arrays.sort(sorted);
    Sketch[] inOrder =
        Arrays.stream(sorted).mapToObj(key -> distinct.get((int) key)).toArray(Sketch[]::new);
    Comparator<Sketch> order =
        Comparator.<Sketch>comparingInt(sketch -> band(table, sketch)).thenComparing(Sketch.ORDER);
    List<Candidate> found = new ArrayList<>();
    for (Sketch clip : clips) {
      int place = Arrays.binarySearch(inOrder, clip, order);
      found.addAll(nearest(clip, inOrder, place >= 0 ? place : -place - 1));
    }
    return found;
  }

  /** Equal sketches would fill all the places around a clip. */
  private static List<Sketch> withoutRepeats(List<Sketch> sketches) {
    List<Sketch> distinct = new ArrayList<>();
    for (Sketch sketch : sketches.stream().sorted(Sketch.ORDER).toList()) {
      if (distinct.isEmpty()
          || Sketch.BY_BITS.compare(sketch, distinct.get(distinct.size() - 1)) != 0) {
        distinct.add(sketch);
      }
    }
    return distinct;
  }

  private static List<Candidate> nearest(Sketch clip, Sketch[] table, int place) {
    List<Candidate> near = new ArrayList<>();
    for (int at = Math.max(0, place - NEIGHBOURS / 2);
        at < Math.min(table.length, place + NEIGHBOURS / 2);
        at++) {
      int distance = clip.distance(table[at]);
      if (table[at].clip() < clip.clip() && distance <= MOST_DISTANCE) {
        near.add(
            new Candidate(
                clip.clip(), table[at].clip(), distance, clip.video() == table[at].video()));
      }
    }
    return fewOf(near);
  }

  /** Neighbours in a clip's own video are counted apart, or they would crowd out its copies. */
  private static List<Candidate> fewOf(List<Candidate> ofOneClip) {
    int[] taken = new int[2];
    List<Candidate> few = new ArrayList<>();
    for (Candidate candidate : ofOneClip.stream().sorted(NEAREST_FIRST).toList()) {
      if (taken[candidate.ofSameVideo ? 1 : 0]++
          < (candidate.ofSameVideo ? MOST_OF_SAME_VIDEO : MOST_CANDIDATES)) {
        few.add(candidate);
      }
    }
    return few;
  }

  /** Returns the few nearest for each clip, given what all tables found for it. */
  public static List<Candidate> best(List<Candidate> all) {
    return all.stream().distinct().collect(groupingBy(Candidate::clip)).values().stream()
        .flatMap(own -> fewOf(own).stream())
        .toList();
  }
}
