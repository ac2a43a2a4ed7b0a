package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.Faults;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.plugins.picture.NativeFrame;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Frame;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class Av1Test {
  private static final FfmpegDecoder LIBAOM = new FfmpegDecoder(() -> Optional.empty());

  private final Random random = new Random(20261226);

  static List<Path> videos() {
    return Fixtures.files("videos/av1");
  }

  /** Returns a decoder for the copy that the environment names, and one for the system's. */
  private static List<FfmpegDecoder> withDav1d() {
    if (!System.getenv().getOrDefault("FRAMEMILL_DAV1D", "none").equals("none")) {
      assertThat(Dav1d.installed()).isPresent();
    }
    List<FfmpegDecoder> decoders =
        Stream.of(Dav1d.installed(), Dav1d.find(Map.of()))
            .filter(Optional::isPresent)
            .map(library -> new FfmpegDecoder(() -> library))
            .toList();
    assumeTrue(!decoders.isEmpty(), "this machine has no dav1d");
    return decoders;
  }

  private static DecodeOptions options(int threads) {
    return new DecodeOptions() {
      @Override
      public int threads() {
        return threads;
      }

      @Override
      public Hdr hdr() {
        return Hdr.TONEMAP;
      }
    };
  }

  /** Returns each of the first frames alone, then some sets of frames. */
  private List<int[]> choices(int frames) {
    return Stream.concat(
            IntStream.range(0, 48).filter(it -> it < frames).mapToObj(frame -> new int[] {frame}),
            Stream.of(2, 3, 5, 8, 13, 40)
                .map(count -> random.ints(count, 0, frames).sorted().distinct().toArray()))
        .toList();
  }

  /** Counts the decoders that reads open. A read that falls back to a plain decode opens two. */
  private static Device counting(AtomicInteger opened) {
    return new Device() {
      @Override
      public AVCodec decoderFor(int codecId) {
        opened.incrementAndGet();
        return CpuDevice.INSTANCE.decoderFor(codecId);
      }

      @Override
      public void attach(AVCodecContext decoder, int threads) {}

      @Override
      public VideoException failure(String sign) {
        return Faults.damaged(sign);
      }
    };
  }

  @ParameterizedTest
  @MethodSource("videos")
  void prunedPacketsGiveTheFramesOfASequentialDecodeAtTheFirstTry(Path file) throws Exception {
    List<ByteBuffer> expected = PlainDecode.of(file);
    AtomicInteger opened = new AtomicInteger();
    DecodeOptions options = DecodeOptions.DEFAULTS;
    try (Video video =
        new FfmpegVideo(
            ((Source.File) Fixtures.source(file)).blob(),
            options,
            (index, cursor, frames, output) ->
                new FrameReader(index, cursor, counting(opened), options, frames, output).read())) {
      for (int[] frames : choices(expected.size())) {
        List<ByteBuffer> planes = PlainDecode.planes(video, frames);
        assertThat(planes.equals(Arrays.stream(frames).mapToObj(expected::get).toList()))
            .as("frames %s", Arrays.toString(frames))
            .isTrue();
        assertThat(opened.getAndSet(0)).isOne();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("videos")
  void dav1dGivesThePixelsThatLibaomGives(Path file) throws Exception {
    for (FfmpegDecoder decoder : withDav1d()) {
      try (Video plain = LIBAOM.open(Fixtures.source(file), options(1));
          Video video = decoder.open(Fixtures.source(file), options(random.nextInt(1, 4)))) {
        List<ByteBuffer> expected = Fixtures.bytes(plain, Fixtures.all(plain));
        for (int[] frames : choices(expected.size())) {
          assertThat(
                  Fixtures.bytes(video, frames)
                      .equals(Arrays.stream(frames).mapToObj(expected::get).toList()))
              .as("frames %s", Arrays.toString(frames))
              .isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("videos")
  void dav1dServesUntilTheSequenceHeaderChanges(Path file) throws Exception {
    for (FfmpegDecoder decoder : withDav1d()) {
      try (Video video = decoder.open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
        List<Integer> byDav1d = new ArrayList<>();
        video.read(
            Fixtures.all(video),
            (index, frame) -> {
              // Only its pictures lie outside FFmpeg's buffers.
              if (((NativeFrame) frame).picture().buf(0) == null) {
                byDav1d.add(index);
              }
            });
        assertThat(byDav1d).hasSize(file.endsWith("joined.ivf") ? 48 : video.info().frameCount());
      }
    }
  }

  @Test
  void tagsOfASkippedPartOutlastIt() throws Exception {
    Source source = Fixtures.source(Fixtures.video("av1/joined.ivf"));
    for (FfmpegDecoder decoder : List.of(LIBAOM, new FfmpegDecoder())) {
      try (Video video = decoder.open(source, DecodeOptions.DEFAULTS)) {
        assertThat(Fixtures.bytes(video, 0, 130).get(1))
            .isEqualTo(Fixtures.bytes(video, Fixtures.all(video)).get(130));
      }
    }
  }

  @Test
  void aFrameOfDav1dsCanBeKeptAfterItsRead() throws Exception {
    Source source = Fixtures.source(Fixtures.video("av1/film-grain.mp4"));
    try (Video video = withDav1d().get(0).open(source, DecodeOptions.DEFAULTS)) {
      List<Frame.Retained> kept = new ArrayList<>();
      video.read(Fixtures.all(video), (index, frame) -> kept.add(frame.retain()));
      assertThat(kept.get(3).rgb().toBytes()).isEqualTo(Fixtures.bytes(video, 3).get(0).array());
    }
  }

  @Test
  void damageIsReportedAlikeWithAndWithoutDav1d(@TempDir Path folder) throws IOException {
    byte[] sound = Files.readAllBytes(Fixtures.video("av1/hidden-frames.mp4"));
    int reported = 0;
    for (int round = 0; round < 60; round++) {
      byte[] bytes = sound.clone();
      // Between the first keyframe and the index.
      int at = random.nextInt(bytes.length / 4, bytes.length * 3 / 4);
      Arrays.fill(bytes, at, at + 4, (byte) random.nextInt());
      Source source = Fixtures.source(Files.write(folder.resolve(round + ".mp4"), bytes));
      Optional<Reason> verdict = verdict(LIBAOM, source);
      assertThat(verdict(new FfmpegDecoder(), source)).isEqualTo(verdict);
      reported += verdict.equals(Optional.of(Reason.DAMAGED)) ? 1 : 0;
    }
    assertThat(reported).isGreaterThan(30);
  }

  private static Optional<Reason> verdict(FfmpegDecoder decoder, Source source) throws IOException {
    try (Video video = decoder.open(source, DecodeOptions.DEFAULTS)) {
      Fixtures.bytes(video, 5, 20, 30, 45);
      return Optional.empty();
    } catch (VideoException e) {
      return Optional.of(e.reason());
    }
  }

  @Test
  void aMachineWithoutDav1dIsToldWhatToInstall() throws Exception {
    assertThat(Dav1d.find(Map.of("FRAMEMILL_DAV1D", "none"))).isEmpty();
    assertThat(String.valueOf(Dav1d.find(Map.of()))).doesNotContainPattern("dav1d 1\\.[0-3]\\.");
    assertThat(Dav1d.find(Map.of("FRAMEMILL_DAV1D", "/no/libdav1d.so"))).isEmpty();
    assertThat(LIBAOM.describe().get("av1")).contains("libaom", "dav1d");
    for (String name : List.of("av1.mp4", "vp9.mp4")) {
      Source source = Fixtures.source(Fixtures.video("sound/" + name));
      try (Video video = LIBAOM.open(source, DecodeOptions.DEFAULTS)) {
        assertThat(video.speedAdvice().isPresent()).isEqualTo(name.equals("av1.mp4"));
      }
    }
  }
}
