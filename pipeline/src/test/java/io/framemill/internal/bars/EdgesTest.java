package io.framemill.internal.bars;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Region;
import io.framemill.spi.Size;
import io.framemill.spi.internal.Luma;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EdgesTest {
  private static final Size SIZE = new Size(180, 320);
  private static final Region LETTERBOX = new Region(24, 0, new Size(132, 320));

  @FunctionalInterface
  private interface Pixels {
    int at(int frame, int y, int x);
  }

  private record Shown(Size size, int frame, Pixels pixels) implements Luma {
    @Override
    public int at(int y, int x) {
      return pixels.at(frame, y, x);
    }
  }

  private static Optional<Region> picture(Pixels pixels) {
    return IntStream.range(0, 10)
        .mapToObj(frame -> Edges.of(new Shown(SIZE, frame, pixels)))
        .reduce(Edges::plus)
        .orElseThrow()
        .picture(2);
  }

  private static int texture(int frame, int y, int x) {
    return 60 + (7 * y + 13 * x + 5 * frame) % 90;
  }

  private static Pixels boxed(Region part, Pixels inside, Pixels bars) {
    return (frame, y, x) ->
        (y >= part.top() && y < part.bottom() && x >= part.left() && x < part.right()
                ? inside
                : bars)
            .at(frame, y, x);
  }

  @Test
  void findsAnyNoisyBarsToWithinTwoPixels() {
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      int rows = random.nextBoolean() ? 0 : random.nextInt(3, 40);
      int columns = rows > 0 && random.nextBoolean() ? 0 : random.nextInt(3, 70);
      int black = random.nextInt(16);
      Region truth = new Region(rows, columns, new Size(180 - 2 * rows, 320 - 2 * columns));
      Region found =
          picture(boxed(truth, EdgesTest::texture, (frame, y, x) -> black + random.nextInt(4)))
              .orElseThrow();
      assertThat(
              List.of(
                  found.top() - rows,
                  found.left() - columns,
                  truth.bottom() - found.bottom(),
                  truth.right() - found.right()))
          .as("%s", truth)
          .allMatch(inwards -> inwards >= 0 && inwards <= 2);
    }
  }

  @Test
  void aDarkPictureKeepsItsSizeBetweenItsBars() {
    assertThat(picture(boxed(LETTERBOX, (frame, y, x) -> y < 80 ? 9 : 120, (frame, y, x) -> 0)))
        .contains(LETTERBOX);
  }

  @Test
  void aBarIsAsDeepAsTheOneOppositeWhereSubtitlesOrDarknessHideItsEdge() {
    assertThat(
            picture(
                boxed(
                    LETTERBOX,
                    EdgesTest::texture,
                    (frame, y, x) ->
                        y > 164 && y < 172 && x % 3 == 0 && Math.abs(x - 160) < 90 ? 255 : 0)))
        .contains(LETTERBOX);
    assertThat(picture(boxed(LETTERBOX, (frame, y, x) -> Math.max(0, y - 70), (frame, y, x) -> 0)))
        .contains(LETTERBOX);
  }

  @Test
  void aLogoAndSubtitlesThatCrossTheEdgeGoWithTheirBars() {
    Pixels writing =
        (frame, y, x) ->
            (y > 4 && y < 20 && x > 270) || (y > 148 && y < 175 && Math.abs(x - 160) < 110)
                ? 255
                : 0;
    assertThat(picture(boxed(LETTERBOX, EdgesTest::texture, writing))).contains(LETTERBOX);
  }

  @Test
  void aDarkSceneIsNoBar() {
    Map<String, Pixels> scenes =
        Map.of(
            "black", (frame, y, x) -> 0,
            "dim", (frame, y, x) -> texture(frame, y, x) / 12,
            "dusk", (frame, y, x) -> Math.max(0, y - 60),
            "night sky over a sea", (frame, y, x) -> y < 70 ? 14 : 90,
            "skyline", (frame, y, x) -> y < 60 + x * 37 % 50 ? 0 : 90,
            "moon", (frame, y, x) -> Math.hypot(y - 90, x - 160) < 70 ? 200 : 0,
            "passing lamp",
                (frame, y, x) -> Math.abs(y - 90) < 40 && Math.abs(x - 32 * frame) < 20 ? 200 : 0,
            "title", (frame, y, x) -> Math.abs(y - 90) < 10 && Math.abs(x - 160) < 100 ? 255 : 0);
    scenes.forEach((name, scene) -> assertThat(picture(scene)).as(name).isEmpty());
  }

  @Test
  void oneFrameThatFillsThePictureKeepsItWholeAndABlackOneChangesNothing() {
    Pixels film = boxed(LETTERBOX, EdgesTest::texture, (frame, y, x) -> 0);
    assertThat(picture((frame, y, x) -> frame == 7 ? 100 : film.at(frame, y, x))).isEmpty();
    assertThat(picture((frame, y, x) -> frame == 7 ? 0 : film.at(frame, y, x))).contains(LETTERBOX);
  }
}
