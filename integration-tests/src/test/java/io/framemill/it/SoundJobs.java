package io.framemill.it;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.ClipTensor;
import io.framemill.Clips;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.row.Row;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs jobs on videos whose sound is a known sweep, and tells which part of that each row has. */
abstract class SoundJobs {
  static final Path AUDIO = Run.VIDEOS.resolveSibling("audio");
  static final Path MUTE = Run.VIDEOS.resolve("sound/h264.mp4");
  static final String TINY = "--resize=fixed height=16 width=16";
  static final Object[] CLIPS = {"--sampler=shots detector=none frames=6 fps=3 per_shot=all", TINY};

  @TempDir Path folder;

  Written run(Object input, Object... flags) throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    Run.job(input, out, flags).expect(0);
    return Written.at(out).verified();
  }

  static float[] samples(Tensor sound) {
    float[] samples = new float[sound.shape().get(1)];
    ByteBuffer.wrap(sound.data()).order(LITTLE_ENDIAN).asFloatBuffer().get(samples);
    return samples;
  }

  /** Returns the first channel of some rows, joined, in whatever encoding they are. */
  static float[] samples(Written written, List<Row> rows) throws Exception {
    FloatBuffer all = FloatBuffer.allocate(1 << 21);
    for (Row row : rows) {
      FrameEncoding.of(row.header())
          .readSound(
              row,
              written.dataset().descriptor().orElseThrow().sound().orElseThrow(),
              stretch -> all.put(stretch.samples()[0]));
    }
    return Arrays.copyOf(all.array(), all.position());
  }

  static void assertSweep(float[] samples, int rate, double start, double seconds) {
    assertThat(samples.length).isEqualTo(Math.round(seconds * rate));
    double error =
        IntStream.range(0, samples.length)
            .mapToDouble(
                at -> {
                  double time = (Math.round(start * rate) + at) / (double) rate;
                  return Math.pow(
                      samples[at] - 0.4 * Math.sin(2 * Math.PI * (200 * time + 40 * time * time)),
                      2);
                })
            .average()
            .orElseThrow();
    assertThat(error).as("the error from %s s on", start).isLessThan(0.08 / 50);
  }

  List<Path> export(Written written) throws IOException {
    Path clips = Files.createTempDirectory(folder, "clips");
    Run.of("export", written.dataset().root(), clips).expect(0);
    try (Stream<Path> files = Files.list(clips)) {
      return files.filter(file -> file.toString().endsWith(".mp4")).sorted().toList();
    }
  }

  static ClipTensor readBack(Path mp4) throws Exception {
    return Clips.read(mp4.toString(), "--sampler=all", TINY, "--audio").get(0);
  }
}
