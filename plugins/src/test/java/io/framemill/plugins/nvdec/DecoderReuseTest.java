package io.framemill.plugins.nvdec;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.ffmpeg.FfmpegDecoder;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/**
 * A kept decoder gives what a new one does. What it could carry from one video to the next lies in
 * FFmpeg's parsers, which software decoders share with a GPU's in all codecs but AV1.
 */
class DecoderReuseTest {
  /**
   * Tone mapping reads the primaries and the transfer. It ignores the container's light level,
   * which a kept decoder would pass on; the two "nits" videos are there to fail if that ever
   * changes.
   */
  private static final DecodeOptions OPTIONS =
      new DecodeOptions() {
        @Override
        public Hdr hdr() {
          return Hdr.TONEMAP;
        }
      };

  /** The RGB of some frames, or why there is none. */
  private record Result(List<ByteBuffer> frames, String refusal) {}

  private static Result read(Decoder decoder, Path file, Function<Video, int[]> frames)
      throws IOException {
    try (Video video = decoder.open(Fixtures.source(file), OPTIONS)) {
      return new Result(Fixtures.bytes(video, frames.apply(video)), "");
    } catch (VideoException e) {
      return new Result(List.of(), (e instanceof DeclinedException) + e.getMessage());
    }
  }

  private static Decoder keeping(int decoders, FakeGpu gpu) {
    return FakeGpu.decoder(FakeGpu.pool(1, decoders, gpu));
  }

  @Property(tries = 6, seed = "20261226", shrinking = ShrinkingMode.OFF)
  void allVideosInAnyOrderGiveTheBytesOfNewDecoders(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<Path> files = new ArrayList<>();
    Stream.of("sound", "damaged", "special", "one-size", "one-size")
        .forEach(folder -> files.addAll(Fixtures.files("videos/" + folder)));
    Collections.shuffle(files, random);
    FakeGpu reusing = new FakeGpu();
    FakeGpu creating = new FakeGpu();
    Decoder kept = keeping(random.nextBoolean() ? 16 : 100, reusing);
    Decoder fresh = keeping(0, creating);
    for (Path file : files) {
      long choice = random.nextLong();
      Function<Video, int[]> frames =
          video ->
              new Random(choice)
                  .ints(1 + (choice & 3), 0, video.info().frameCount())
                  .sorted()
                  .distinct()
                  .toArray();
      assertThat(read(kept, file, frames).equals(read(fresh, file, frames)))
          .as("%s", file)
          .isTrue();
    }
    assertThat(creating.opened.get() - reusing.opened.get()).as("reuses").isGreaterThan(20);
  }

  @Test
  void eachVideoOfOneSizeGivesTheBytesOfTheCpuAfterEachOther() throws IOException {
    List<Path> files =
        Fixtures.files("videos/one-size").stream()
            .filter(file -> !file.toString().matches(".*(film-grain|full-then-limited).*"))
            .toList();
    for (Path second : files) {
      Result expected = read(new FfmpegDecoder(), second, Fixtures::all);
      assertThat(expected.frames).as("%s", second).isNotEmpty();
      for (Path first : files) {
        Decoder decoder = keeping(1, new FakeGpu());
        read(decoder, first, video -> new int[] {video.info().frameCount() - 1});
        assertThat(read(decoder, second, Fixtures::all).equals(expected))
            .as("%s after %s", second.getFileName(), first.getFileName())
            .isTrue();
      }
    }
  }

  private static int decodersFor(int keep, String... names) throws IOException {
    FakeGpu gpu = new FakeGpu();
    Decoder decoder = keeping(keep, gpu);
    for (String name : names) {
      read(decoder, Fixtures.video(name), Fixtures::all);
    }
    return gpu.opened.get();
  }

  @Test
  void oneDecoderServesVideosOfOneSetup() throws IOException {
    for (String name :
        List.of("h264.mp4", "h264-tagged.mp4", "hevc.mp4", "vp9.webm", "vp9-10-bit.webm")) {
      assertThat(decodersFor(1, "one-size/" + name, "one-size/" + name)).as(name).isOne();
    }
    assertThat(decodersFor(1, "sound/av1.mp4", "sound/av1.mp4")).isOne();
    assertThat(decodersFor(1, "sound/h264.ts", "sound/h264-late-start.ts")).isOne();
    assertThat(decodersFor(1, "one-size/h264-then-other-sets.mp4", "one-size/h264.mp4")).isOne();
  }

  @Test
  void aDecoderThatMetDamageIsNotKept() throws IOException {
    String damaged = "damaged/noise-h264.mp4";
    assertThat(decodersFor(1, damaged, "sound/h264.mp4")).isEqualTo(decodersFor(1, damaged) + 1);
  }

  @Test
  void theLeastRecentlyUsedMakesRoom() throws IOException {
    String a = "one-size/h264.mp4";
    String b = "one-size/hevc.mp4";
    String c = "one-size/vp9.webm";
    assertThat(decodersFor(2, a, b, a, c, a)).isEqualTo(3);
    assertThat(decodersFor(2, a, b, a, c, b)).isEqualTo(4);
  }
}
