package io.framemill.internal.clip;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some of a video's clips, by number. In JSON it reads like {@code "0-15,20"}. */
public final class ClipSet implements Serializable {
  public static final ClipSet NONE = new ClipSet(new BitSet());

  private static final long serialVersionUID = 1;

  private final BitSet clips;

  private ClipSet(BitSet clips) {
    this.clips = clips;
  }

  static ClipSet of(int clip) {
    BitSet clips = new BitSet();
    clips.set(clip);
    return new ClipSet(clips);
  }

  public static ClipSet first(int count) {
    BitSet clips = new BitSet();
    clips.set(0, count);
    return new ClipSet(clips);
  }

  @JsonCreator
  public static ClipSet parse(String ranges) {
    BitSet clips = new BitSet();
    for (String range : ranges.isEmpty() ? new String[0] : ranges.split(",", -1)) {
      String[] ends = range.split("-", -1);
      clips.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return new ClipSet(clips);
  }

  public int size() {
    return clips.cardinality();
  }

  public IntStream stream() {
    return clips.stream();
  }

  public ClipSet plus(ClipSet other) {
    BitSet union = (BitSet) clips.clone();
    union.or(other.clips);
    return new ClipSet(union);
  }

  public ClipSet minus(ClipSet other) {
    BitSet rest = (BitSet) clips.clone();
    rest.andNot(other.clips);
    return new ClipSet(rest);
  }

  /**
   * Cuts this into runs of about equal length.
   *
   * @param preferred rising clips to start a run at, if that moves a cut by an eighth of one at
   *     most
   */
  public List<ClipSet> split(int pieces, List<Integer> preferred) {
    int[] all = clips.stream().toArray();
    int reach = all.length / pieces / 8;
    List<ClipSet> runs = new ArrayList<>();
    int from = 0;
    for (int piece = 1; piece <= pieces; piece++) {
      int even = (int) (((long) piece * all.length + pieces - 1) / pieces);
      int to =
          piece == pieces
              ? even
              : IntStream.rangeClosed(even - reach, even + reach)
                  .filter(at -> Collections.binarySearch(preferred, all[at]) >= 0)
                  .boxed()
                  .min(comparingInt(at -> Math.abs(at - even)))
                  .orElse(even);
      BitSet run = new BitSet();
      Arrays.stream(all, from, to).forEach(run::set);
      runs.add(new ClipSet(run));
      from = to;
    }
    return runs;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClipSet that && clips.equals(that.clips);
  }

  @Override
  public int hashCode() {
    return clips.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    StringJoiner ranges = new StringJoiner(",");
    for (int from = clips.nextSetBit(0);
        from >= 0;
        from = clips.nextSetBit(clips.nextClearBit(from))) {
      int last = clips.nextClearBit(from) - 1;
      ranges.add(from == last ? String.valueOf(from) : from + "-" + last);
    }
    return ranges.toString();
  }
}
