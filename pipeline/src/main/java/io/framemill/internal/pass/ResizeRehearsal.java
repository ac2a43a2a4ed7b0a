package io.framemill.internal.pass;

import io.framemill.internal.settings.ResolvedRecipe;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Resizes noise as a job will resize its videos, so that the JVM compiles those loops beforehand.
 * Until it has, threads that run them share the counters of one profile, and many nearly stand
 * still.
 */
public final class ResizeRehearsal {
  private static final Size SOURCE = new Size(360, 640);
  private static final int FRAMES = 16;

  /** A larger target would cost more time and memory than it saves. */
  private static final long MAX_AREA = 1 << 21;

  private ResizeRehearsal() {}

  public static void run(ResolvedRecipe recipe) throws VideoException, IOException {
    Resize resize =
        recipe.resize(
            VideoInfo.atRate(SOURCE, FRAMES, 30).build(),
            Clip.of(IntStream.range(0, FRAMES).toArray()));
    if (Math.max(resize.scaled().area(), resize.output().area()) > MAX_AREA) {
      return;
    }
    byte[] noise = new byte[(int) (3 * SOURCE.area())];
    new SplittableRandom(0).nextBytes(noise);
    Frame frame =
        Frame.of(
            new RgbImage(
                SOURCE, ByteBuffer.allocateDirect(noise.length).put(noise), 3 * SOURCE.width()));
    byte[] tensor = new byte[recipe.tensor().frameBytes(resize.output())];
    try (FrameResizer resizer = new FrameResizer(recipe)) {
      for (int index = 0; index < FRAMES; index++) {
        resizer.view(new SourceFrame(index, frame), resize, 0).writeTo(tensor, 0);
      }
    }
  }
}
