package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A grey video that is computed pixel by pixel.
 *
 * @param rate frames a second
 */
record Footage(int frames, int height, int width, int rate, Pixels pixels) {
  @FunctionalInterface
  interface Pixels {
    double at(int frame, int y, int x);
  }

  /** Returns two seconds of blotches that drift, each their own way. */
  static Footage scene(int seed) {
    return scene(seed, 32, 72, 96);
  }

  static Footage scene(int seed, int frames, int height, int width) {
    double[] random = new Random(seed).doubles(4 * 60, -1, 1).toArray();
    double[][][] levels = new double[frames][height][width];
    for (int wave = 0; wave < random.length; wave += 4) {
      for (int frame = 0; frame < frames; frame++) {
        double[] down =
            waves(
                height, 45 * random[wave], 3 * random[wave + 2] + 0.15 * frame * random[wave + 3]);
        double[] across = waves(width, 45 * random[wave + 1], 9 * random[wave + 2]);
        for (int y = 0; y < height; y++) {
          for (int x = 0; x < width; x++) {
            levels[frame][y][x] += down[y] * across[x];
          }
        }
      }
    }
    return new Footage(frames, height, width, 16, (frame, y, x) -> 130 + 7 * levels[frame][y][x]);
  }

  private static double[] waves(int length, double turn, double phase) {
    return IntStream.range(0, length)
        .mapToDouble(at -> Math.sin(phase + turn * at / length))
        .toArray();
  }

  Footage with(Pixels others) {
    return new Footage(frames, height, width, rate, others);
  }

  Footage at(int otherRate) {
    return new Footage(frames, height, width, otherRate, pixels);
  }

  Footage boxed(int rows, int columns) {
    return new Footage(
        frames,
        height + 2 * rows,
        width + 2 * columns,
        rate,
        (frame, y, x) ->
            y < rows || y >= rows + height || x < columns || x >= columns + width
                ? 0
                : pixels.at(frame, y - rows, x - columns));
  }

  Footage scaled(int rows, int columns) {
    return new Footage(
        frames,
        rows,
        columns,
        rate,
        (frame, y, x) ->
            pixels.at(
                frame, (2 * y + 1) * height / (2 * rows), (2 * x + 1) * width / (2 * columns)));
  }

  Footage from(int first) {
    return new Footage(
        frames - first, height, width, rate, (frame, y, x) -> pixels.at(first + frame, y, x));
  }

  Path write(Path file) throws IOException {
    return write(file, "Ip");
  }

  /** Takes {@code Ip} for progressive frames, or {@code It} for two fields. */
  Path write(Path file, String scan) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(
        "YUV4MPEG2 W%s H%s F%s:1 %s C420jpeg XCOLORRANGE=FULL\n"
            .formatted(width, height, rate, scan)
            .getBytes(UTF_8));
    byte[] planes = new byte[height * width * 3 / 2];
    Arrays.fill(planes, (byte) 128);
    for (int frame = 0; frame < frames; frame++) {
      for (int at = 0; at < height * width; at++) {
        planes[at] =
            (byte) Math.max(0, Math.min(255, (int) pixels.at(frame, at / width, at % width)));
      }
      bytes.writeBytes("FRAME\n".getBytes(UTF_8));
      bytes.writeBytes(planes);
    }
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes.toByteArray());
  }
}
