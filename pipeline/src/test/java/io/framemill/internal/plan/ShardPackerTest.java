package io.framemill.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.video.Fingerprint;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardPackerTest {
  private static final long MIB = 1 << 20;

  private static Piece video(
      String file, int number, int clips, long bytes, long cost, long toOpen) {
    return new Piece(
        VideoRequest.single(file, "v" + number),
        Fingerprint.NONE,
        Share.whole(new Estimate("", "", clips, null, clips, bytes, true, cost, toOpen)));
  }

  private static List<List<Piece>> stretches(
      List<Piece> videos, double shardCost, long shardBytes) {
    return ShardPacker.stretches(videos, Map.of(), shardCost, shardBytes);
  }

  @Test
  void sectionsAreCutForCoresOnlyAsFarAsASeamIsWorthItAndForSizeAsFarAsThereAreClips() {
    Estimate plan = new Estimate("", "", 9000, 20, 20, 100 * MIB, false, 10_000_000_000L, 0);
    List<Piece> film =
        List.of(new Piece(VideoRequest.single("/a.mp4", "a"), Fingerprint.NONE, Share.whole(plan)));
    Map<String, Survey.Seams> seams =
        Map.of("a", new Survey.Seams(List.of(4400), plan.cost() * 2 / 3));
    assertThat(ShardPacker.stretches(film, seams, 1e8, 256 * MIB))
        .flatMap(pieces -> pieces)
        .map(piece -> piece.share().units().toString())
        .containsExactly("0-4399", "4400-8999");
    assertThat(ShardPacker.stretches(film, seams, 1e8, MIB)).hasSize(20);
  }

  private static List<Piece> ranges(String file, long toOpen) {
    return IntStream.range(0, 100)
        .mapToObj(n -> video(file, n, 1, MIB, 100_000_000, n == 0 ? toOpen : 0))
        .toList();
  }

  @Test
  void aFilesRangesSpreadAsFarAsOpeningItAgainRepays() {
    assertThat(stretches(ranges("/a.mkv", 100 * MIB), 1e9, 256 * MIB)).hasSize(10);
    assertThat(stretches(ranges("gs://b/a.mp4", MIB), 1e9, 256 * MIB)).hasSize(10);
    assertThat(stretches(ranges("gs://b/a.mkv", 100 * MIB), 1e9, 256 * MIB)).hasSize(2);
    assertThat(stretches(ranges("gs://b/a.mkv", 1000 * MIB), 1e9, 256 * MIB)).hasSize(1);
    assertThat(stretches(ranges("gs://b/a.mkv", 1000 * MIB), 1e9, 25 * MIB)).hasSize(4);
  }

  @Test
  void aLongVideoIsCutAfterAKeyframeWhereOneIsNear() {
    assertThat(NumberSet.first(96).split(4, List.of(10, 22, 27, 55, 72)))
        .map(NumberSet::toString)
        .containsExactly("0-21", "22-47", "48-71", "72-95");
  }

  @Test
  void stretchesHoldEveryClipOnceInOrderAndStayNearAShardsSize() {
    Random random = new Random(12);
    for (int round = 0; round < 500; round++) {
      String file = random.nextBoolean() ? "/a" : "gs://b/a";
      List<Piece> videos =
          IntStream.range(0, 1 + random.nextInt(20))
              .mapToObj(
                  n -> {
                    int clips = 1 + random.nextInt(200);
                    return video(
                        file,
                        n,
                        clips,
                        clips * random.nextLong(1, 4 * MIB),
                        random.nextLong(1, 1L << 33),
                        random.nextLong(1L << 28));
                  })
              .toList();
      List<List<Piece>> stretches = stretches(videos, random.nextDouble(1e8, 1e11), 64 * MIB);
      assertThat(clips(stretches.stream().flatMap(List::stream).toList())).isEqualTo(clips(videos));
      assertThat(stretches)
          .allSatisfy(
              run ->
                  assertThat(run.stream().mapToLong(piece -> piece.share().bytes()).sum())
                      .isLessThan(140 * MIB));
    }
  }

  private static List<String> clips(List<Piece> pieces) {
    return pieces.stream()
        .flatMap(
            piece ->
                piece.share().units().stream().mapToObj(clip -> piece.request().id() + "#" + clip))
        .toList();
  }

  @Test
  void aFilesVideosMeetInOneBucketUnlessThereAreThousands() {
    RunSetup input = new RunSetup(1, 1000, 200, true, false, 0, false, 0, null);
    assertThat(
            IntStream.range(0, 1000)
                .map(from -> input.bucketOfFile("a", from, 1 + from % 7))
                .distinct())
        .hasSize(1);
    assertThat(IntStream.range(0, 1000).map(from -> input.bucketOfFile("a", from, 100)).distinct())
        .hasSizeBetween(15, 21)
        .allMatch(bucket -> bucket >= 1000);
  }
}
