package io.framemill.internal.clip;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some of a video's clips, by number. In JSON it reads like {@code "0-15,20"}. */
public final class ClipSet implements Serializable {
  public static final ClipSet NONE = new ClipSet(new BitSet());

  private static final long serialVersionUID = 1;

  private final BitSet clips;

  private ClipSet(BitSet clips) {
    this.clips = clips;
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

  /** Cuts this into runs of nearly equal length. */
  public List<ClipSet> split(int pieces) {
    int[] all = clips.stream().toArray();
    List<ClipSet> runs = Stream.generate(() -> new ClipSet(new BitSet())).limit(pieces).toList();
    for (int i = 0; i < all.length; i++) {
      runs.get((int) ((long) i * pieces / all.length)).clips.set(all[i]);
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
