package io.framemill.internal.sample;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.framemill.spi.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbers of some clips, or of some frames. In JSON it reads like {@code "0-15,20"}. */
public final class NumberSet implements Serializable {
  public static final NumberSet NONE = new NumberSet(new BitSet());

  private static final long serialVersionUID = 1;

  private final BitSet bits;

  private NumberSet(BitSet bits) {
    this.bits = bits;
  }

  public static NumberSet of(IntStream numbers) {
    return new NumberSet(numbers.collect(BitSet::new, BitSet::set, BitSet::or));
  }

  public static NumberSet covering(Stream<Span> spans) {
    BitSet bits = new BitSet();
    spans.forEach(span -> bits.set(span.from(), span.to()));
    return new NumberSet(bits);
  }

  public static NumberSet first(int count) {
    return covering(Stream.of(new Span(0, count)));
  }

  @JsonCreator
  public static NumberSet parse(String ranges) {
    BitSet bits = new BitSet();
    for (String range : ranges.isEmpty() ? new String[0] : ranges.split(",", -1)) {
      String[] ends = range.split("-", -1);
      bits.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return new NumberSet(bits);
  }

  public int size() {
    return bits.cardinality();
  }

  public IntStream stream() {
    return bits.stream();
  }

  public boolean contains(int number) {
    return bits.get(number);
  }

  public boolean isEmpty() {
    return bits.isEmpty();
  }

  /** Returns its stretches of neighbouring numbers, rising. */
  public List<Span> runs() {
    List<Span> runs = new ArrayList<>();
    for (int from = bits.nextSetBit(0);
        from >= 0;
        from = bits.nextSetBit(bits.nextClearBit(from))) {
      runs.add(new Span(from, bits.nextClearBit(from)));
    }
    return runs;
  }

  public NumberSet plus(NumberSet other) {
    BitSet union = (BitSet) bits.clone();
    union.or(other.bits);
    return new NumberSet(union);
  }

  public NumberSet minus(NumberSet other) {
    BitSet rest = (BitSet) bits.clone();
    rest.andNot(other.bits);
    return new NumberSet(rest);
  }

  /**
   * Cuts this into shares of about equal length.
   *
   * @param preferred rising numbers to start a share at, if that moves a cut by an eighth of one at
   *     most
   */
  public List<NumberSet> split(int pieces, List<Integer> preferred) {
    int[] all = bits.stream().toArray();
    int reach = all.length / pieces / 8;
    List<NumberSet> shares = new ArrayList<>();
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
      BitSet share = new BitSet();
      Arrays.stream(all, from, to).forEach(share::set);
      shares.add(new NumberSet(share));
      from = to;
    }
    return shares;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NumberSet that && bits.equals(that.bits);
  }

  @Override
  public int hashCode() {
    return bits.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    return runs().stream()
        .map(run -> run.from() + (run.to() == run.from() + 1 ? "" : "-" + (run.to() - 1)))
        .collect(joining(","));
  }
}
