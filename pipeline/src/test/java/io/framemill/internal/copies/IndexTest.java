package io.framemill.internal.copies;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexTest {
  private final Random random = new Random(1);

  private Sketch any(long clip) {
    return new Sketch(
        clip, clip, random.nextLong(), random.nextLong(), random.nextLong(), random.nextLong());
  }

  /** Changes one bit in sixteen. */
  private Sketch near(long clip, Sketch other) {
    LongSupplier noise =
        () -> random.nextLong() & random.nextLong() & random.nextLong() & random.nextLong();
    return new Sketch(
        clip,
        clip,
        other.lookEven() ^ noise.getAsLong(),
        ~other.lookOdd() ^ noise.getAsLong(),
        other.activityEven() ^ noise.getAsLong(),
        ~other.activityOdd() ^ noise.getAsLong());
  }

  private static List<Index.Candidate> candidates(List<Sketch> sketches) {
    List<Index.Candidate> all = new ArrayList<>();
    new Index(2)
        .deal(sketches)
        .forEach(
            (bucket, some) ->
                all.addAll(Index.search(bucket, Sketch.unpack(List.of(Sketch.pack(some))), some)));
    return Index.best(all);
  }

  private static Match match(Match.Member clip, Match.Member other, int distance) {
    return new Match(clip, other, new Likeness(distance, distance));
  }

  private static Match.Member member(long number, String video, int from) {
    return new Match.Member(number, video + "#c" + from, 1, new Span(from, from + 10));
  }

  @Test
  void findsEachMirroredCopyAndNoStranger() {
    List<Sketch> sketches = new ArrayList<>();
    for (int clip = 0; clip < 4000; clip++) {
      sketches.add(clip < 3000 ? any(clip) : near(clip, sketches.get(clip - 3000)));
    }
    assertThat(candidates(sketches))
        .hasSize(1000)
        .allMatch(found -> found.clip() == found.other() + 3000);
  }

  @Test
  void aCrowdOfCopiesBecomesOneGroupByAFewLinksEach() {
    Sketch original = any(0);
    Sketch other = near(0, original);
    List<Sketch> crowd =
        IntStream.range(0, 3000)
            .mapToObj(
                clip ->
                    clip % 3 == 0
                        ? near(clip, original)
                        : withNumber(clip, clip % 3 == 1 ? original : other))
            .toList();
    List<Index.Candidate> links = candidates(crowd);
    assertThat(links).hasSizeLessThanOrEqualTo(4 * crowd.size());
    LongFunction<Match.Member> member = clip -> member(clip, "video" + clip, 0);
    assertThat(
            Groups.keptInstead(
                    links.stream()
                        .map(
                            link ->
                                match(member.apply(link.clip()), member.apply(link.other()), 10))
                        .toList())
                .values())
        .hasSize(2999)
        .containsOnly("video0#c0");
  }

  private static Sketch withNumber(long clip, Sketch sketch) {
    return new Sketch(
        clip,
        clip,
        sketch.lookEven(),
        sketch.lookOdd(),
        sketch.activityEven(),
        sketch.activityOdd());
  }

  @Test
  void aCopiedVideoDoesNotChainItsNeighbouringClips() {
    List<Match> matches = new ArrayList<>();
    for (int clip = 0; clip < 3; clip++) {
      matches.add(match(member(10 + clip, "b", 2 * clip), member(clip, "a", 2 * clip), 0));
      matches.add(match(member(clip + 1, "a", 2 * clip + 2), member(10 + clip, "b", 2 * clip), 5));
    }
    matches.add(match(member(20, "a", 50), member(0, "a", 0), 40));
    matches.add(match(member(21, "a", 70), member(0, "a", 0), 3));
    assertThat(Groups.keptInstead(matches))
        .isEqualTo(Map.of(10L, "a#c0", 11L, "a#c2", 12L, "a#c4", 21L, "a#c0"));
  }

  @Test
  void anExactMirrorImageIsFoundWhicheverComesFirst() {
    for (long odd : new long[] {5, ~5L}) {
      assertThat(
              candidates(
                  List.of(new Sketch(0, 0, 1, odd, 2, odd), new Sketch(1, 1, 1, ~odd, 2, ~odd))))
          .containsExactly(new Index.Candidate(1, 0, 0, false));
    }
  }

  @Test
  void overlappingClipsOfItsOwnVideoDoNotCrowdOutACopy() {
    List<Sketch> sketches = new ArrayList<>(List.of(new Sketch(0, 7, 0xffff, 0, 0, 0)));
    IntStream.range(1, 20).forEach(clip -> sketches.add(new Sketch(clip, 8, 0, clip, 0, 0)));
    assertThat(candidates(sketches)).contains(new Index.Candidate(19, 0, 19, false));
  }
}
