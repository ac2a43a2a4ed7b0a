package io.framemill.plugins.ffmpeg;

import static java.util.Objects.requireNonNull;

import io.framemill.plugins.picture.Deinterlacer;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.VideoException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** A read that deinterlaces, and so also decodes the neighbours of the frames that are wanted. */
final class ProgressiveRead implements FrameReader.Output, AutoCloseable {
  private final int[] wanted;
  private final int frameCount;
  private final boolean usesNeighbours;
  private final FrameReader.Output output;
  private final Map<Integer, Picture> latest = new HashMap<>();
  private @Nullable Deinterlacer deinterlacer;
  private int delivered;

  /**
   * Starts on some distinct, rising frames. It has to be given any neighbours that it uses.
   *
   * @param usesNeighbours false for a video that starts progressive, whose reads should cost no
   *     more. Any interlaced picture in it is made of one field alone.
   */
  ProgressiveRead(int[] wanted, int frameCount, boolean usesNeighbours, FrameReader.Output output) {
    this.wanted = wanted;
    this.frameCount = frameCount;
    this.usesNeighbours = usesNeighbours;
    this.output = output;
  }

  static int[] withNeighbours(int[] wanted, int frameCount) {
    return Arrays.stream(wanted)
        .flatMap(frame -> IntStream.of(frame - 1, frame, frame + 1))
        .filter(frame -> frame >= 0 && frame < frameCount)
        .sorted()
        .distinct()
        .toArray();
  }

  @Override
  public void accept(int frame, AVFrame picture) throws VideoException {
    if (!usesNeighbours) {
      deliver(frame, picture);
      return;
    }
    latest.put(frame, Picture.sharing(picture));
    while (delivered < wanted.length && Math.min(wanted[delivered] + 1, frameCount - 1) <= frame) {
      int next = wanted[delivered++];
      deliver(next, requireNonNull(held(next)));
    }
    for (int old : latest.keySet().stream().filter(held -> held < frame - 1).toList()) {
      requireNonNull(latest.remove(old)).close();
    }
  }

  private void deliver(int frame, AVFrame picture) throws VideoException {
    if (!Deinterlacer.takes(picture)) {
      output.accept(frame, picture);
      return;
    }
    deinterlacer = deinterlacer == null ? new Deinterlacer() : deinterlacer;
    output.accept(frame, deinterlacer.apply(held(frame - 1), picture, held(frame + 1)));
  }

  private @Nullable AVFrame held(int frame) {
    Picture picture = latest.get(frame);
    return picture == null ? null : picture.frame();
  }

  @Override
  public void close() {
    latest.values().forEach(Picture::close);
    if (deinterlacer != null) {
      deinterlacer.close();
    }
  }
}
