package io.framemill.it;

import static io.framemill.it.Packed.grey;
import static io.framemill.it.Packed.tar;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Videos that the input no longer lists, and two files with one id. */
class PruneTest extends GreyVideoJobs {
  private Path in;

  @BeforeEach
  void setUp() throws IOException {
    in = write("in/a.y4m", grey(1)).getParent();
    write("in/b.y4m", grey(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--format=parquet", "--format=webdataset", "--fuse=false"})
  void aDeletedOrMovedVideoIsCountedUntilItIsPruned(String flag) throws IOException {
    write("in/c.y4m", grey(3));
    run(in, flag).expect(0);
    Files.delete(in.resolve("b.y4m"));
    Files.move(in.resolve("c.y4m"), in.resolve("d.y4m"));

    for (int again = 0; again < 2; again++) {
      again(in, flag)
          .expect(
              0,
              "No longer listed: 2 videos with 2 clips ('b.y4m', 'c.y4m')",
              "keeps 2 videos",
              "--prune");
    }
    again(in, flag, "--prune", "--dryRun")
        .expect(0, "Would prune b.y4m (1 clip)", "Would prune c.y4m");
    assertThat(rows()).hasSize(4);

    again(in, flag, "--prune").expect(0, "Pruned 2 videos", "2 videos: 2 ok");
    assertThat(rows()).containsExactly("a.y4m 1", "d.y4m 3");
    assertThat(again(in, flag).expect(0).err()).doesNotContain("prune");

    write("in/b.y4m", grey(4));
    again(in, flag).expect(0, "3 videos: 3 ok");
    assertThat(rows()).contains("b.y4m 4");
  }

  @Test
  void aRowWhoseEndWasCorrectedAndAVideoThatFailedGoOnFlinkToo() throws IOException {
    run(Written.manifest(in, "{'video':'a.y4m','end':0.04}", "b.y4m", "typo.y4m"), Run.MAY_FAIL)
        .expect(0);
    Path corrected = Written.manifest(in, "{'video':'a.y4m','end':0.08}", "b.y4m");

    again(corrected, "--prune", "--runner=FlinkRunner").expect(0, "Pruned 2 videos");

    assertThat(rows()).containsExactly("a.y4m@-0.08 1", "b.y4m 2");
    assertThat(written.ledger()).hasSize(2);
  }

  @Test
  void nothingGoesForAnInputThatIsEmptyCutShortOrWrong() throws IOException {
    run(in).expect(0);

    again(Files.createDirectory(folder.resolve("empty")), "--prune").expect(2, "there is no video");
    again(in, "--prune", "--limit=1").expect(2, "beyond --limit");
    assertThat(again(in, "--limit=1").expect(0).err()).doesNotContain("prune");
    again(Written.manifest(folder, "typo/a.y4m"), "--prune", Run.MAY_FAIL)
        .expect(1, "nothing was changed", "1 of the input's 1 video would fail");
    again(Written.manifest(in, "a.y4m", "typo.y4m"), "--prune")
        .expect(1, "raise --maxFailedFraction");

    assertThat(rows()).containsExactly("a.y4m 1", "b.y4m 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "unmounted"})
  void nothingGoesWhileAFolderIsOutOfReach(String target) throws IOException {
    Path link =
        Files.createSymbolicLink(in.resolve("disk"), write("other/c.y4m", grey(3)).getParent());
    run(in).expect(0, "3 ok");
    Files.delete(link);
    Files.createSymbolicLink(link, Path.of(target));

    again(in, "--prune", Run.MAY_FAIL).expect(1, "nothing was changed", link + " cannot be read");
    assertThat(rows()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 1560})
  void nothingGoesWhileAnArchiveIsCutShort(int bytes) throws IOException {
    byte[] whole = tar("a.y4m", grey(1), "b.y4m", grey(2), "c.y4m", grey(3));
    run(write("v.tar", whole)).expect(0);
    Path cut = write("v.tar", Arrays.copyOf(whole, bytes));

    again(cut, "--prune", Run.MAY_FAIL).expect(1, "nothing was changed", "cannot be read");
    assertThat(rows()).hasSize(3);
  }

  @Test
  void anotherFolderWithTheSameNamesIsRefusedUntilItHasIdsOfItsOwn() throws IOException {
    run(in).expect(0);
    Path card = write("card/a.y4m", grey(5)).getParent();
    write("card/c.y4m", grey(6));

    for (String flag : List.of("--refresh=false", "--refresh")) {
      again(card, flag)
          .expect(2, in.resolve("a.y4m") + " and " + card.resolve("a.y4m"), "--idPrefix");
    }
    again(card, "--refresh", "--prune").expect(2, "one id");
    again(card, "--idPrefix=card").expect(0, "4 videos: 4 ok");
    assertThat(rows()).containsExactly("a.y4m 1", "b.y4m 2", "card/a.y4m 5", "card/c.y4m 6");

    Files.delete(in.resolve("b.y4m"));
    Files.delete(card.resolve("c.y4m"));
    again(in, "--prune").expect(0, "Pruned 1 video");
    again(card, "--idPrefix=card/", "--prune").expect(0, "Pruned 1 video");
    assertThat(rows()).containsExactly("a.y4m 1", "card/a.y4m 5");
  }

  @Test
  void aNamesakeInAnotherArchiveIsRefusedForAsLongAsBothAreThere() throws IOException {
    run(write("one/v.tar", tar("a.y4m", grey(1)))).expect(0);
    Path other = write("two/v.tar", tar("a.y4m", grey(2)));

    again(other, "--refresh").expect(2, "one/v.tar/a.y4m and ", "move or rename");
    again(other, "--idPrefix=two", "--dryRun").expect(0, "Plan: 1 video");
    Files.delete(folder.resolve("one/v.tar"));
    again(other, "--refresh").expect(0);
    assertThat(rows()).containsExactly("v.tar/a.y4m 2");
  }

  @Test
  void anInputKeepsItsPrefixButAnotherCardInItsPlaceMayTakeAnother() throws IOException {
    run(in, "--idPrefix=monday").expect(0);
    again(in).expect(2, "already", "pass --idPrefix=monday/");
    again(in, "--idPrefix=tuesday").expect(2, "already");

    write("in/a.y4m", grey(5));
    Files.delete(in.resolve("b.y4m"));
    again(in, "--idPrefix=tuesday", "--refresh", "--prune").expect(0);
    assertThat(rows()).containsExactly("monday/a.y4m 1", "monday/b.y4m 2", "tuesday/a.y4m 5");
  }

  @Test
  void anotherFolderPrunesNothingOfTheFirst() throws IOException {
    write("in/day/c.y4m", grey(3));
    run(in).expect(0);
    Path day = write("day/d.y4m", grey(4)).getParent();

    again(day, "--prune").expect(1, "the input has none of its videos", "--idPrefix");
    again(day, "--prune", "--idPrefix=day").expect(2, "start with day/ already");
    assertThat(rows()).hasSize(3);
  }

  @Test
  void aVideoWhoseIdIsInAForgottenSidecarIsNotTradedForOneWithoutText() throws IOException {
    write("in/a.json", "{\"id\":\"first\",\"caption\":\"a cat\"}".getBytes(UTF_8));
    run(in, "--sidecars").expect(0);

    again(in, "--refresh", "--prune").expect(1, "no video of the input has a caption");
    assertThat(rows()).containsExactly("b.y4m 2", "first 1 a cat");
  }

  @Test
  void aFileThatIsEditedAndReachedAnotherWayIsNoNamesake() throws IOException {
    run(in).expect(0);
    write("in/a.y4m", grey(7));
    again(Files.createSymbolicLink(folder.resolve("link"), in), "--refresh").expect(0);

    Path moved = Files.move(in, folder.resolve("moved"));
    write("moved/b.y4m", grey(8));
    again(moved).expect(1, "They came from", "--idPrefix");
    again(moved, "--refresh").expect(0);
    assertThat(rows()).containsExactly("a.y4m 7", "b.y4m 8");
  }
}
