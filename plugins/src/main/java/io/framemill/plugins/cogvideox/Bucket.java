package io.framemill.plugins.cogvideox;

import io.framemill.plugins.resize.Geometry;
import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.List;

/** A clip shape that CogVideoX trains on. */
record Bucket(int frames, Size size) {
  static final Parameter<List<Bucket>> BUCKETS =
      Parameter.of(
              "buckets",
              "FRAMESxHEIGHTxWIDTH, or several with commas",
              Bucket::parseAll,
              "The shapes to choose from.")
          .withDefault("49x480x720,17x256x384");

  private static List<Bucket> parseAll(String text) {
    return Arrays.stream(text.split(",", -1)).map(Bucket::parse).toList();
  }

  private static Bucket parse(String text) {
    String[] framesAndSize = text.strip().split("[xX]", 2);
    int frames = Integer.parseInt(framesAndSize[0]);
    if (framesAndSize.length != 2 || frames < 1) {
      throw new IllegalArgumentException();
    }
    return new Bucket(frames, Geometry.parseSize(framesAndSize[1]));
  }

  /** Returns the buckets that a video has enough frames for: at least one. */
  static List<Bucket> fitting(Arguments arguments, VideoInfo video) throws VideoException {
    List<Bucket> fitting =
        arguments.get(BUCKETS).stream()
            .filter(bucket -> bucket.frames <= video.frameCount())
            .toList();
    if (fitting.isEmpty()) {
      throw Indices.tooShort(video, "any of the buckets " + arguments.get(BUCKETS));
    }
    return fitting;
  }

  long distanceTo(Size source) {
    return Math.abs((long) size.height() - source.height())
        + Math.abs(size.width() - source.width());
  }

  @Override
  public String toString() {
    return frames + "x" + size;
  }
}
