package io.framemill.plugins.sound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.ContainerLayout;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.SoundDemuxer;
import io.framemill.plugins.ffmpeg.FfmpegDecoder;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound against the formula that {@code make-audio.sh} made it from. */
class SoundTest {
  private static final int RATE = 16_000;
  private static final SoundFormat MONO = new SoundFormat(RATE, 1);

  @TempDir Path folder;

  private static Path file(String name) {
    return Fixtures.RESOURCES.resolve("audio").resolve(name);
  }

  private static Video open(Blob blob, boolean salvage) throws VideoException, IOException {
    DecodeOptions options =
        new DecodeOptions() {
          @Override
          public boolean sound() {
            return true;
          }

          @Override
          public boolean salvage() {
            return salvage;
          }
        };
    return new FfmpegDecoder().open(new Source.File(blob), options);
  }

  private static Video open(Path file) throws VideoException, IOException {
    return open(Blob.of(file), false);
  }

  private static float[] mono(Path file, double from, double to)
      throws VideoException, IOException {
    try (Video video = open(file)) {
      return video
          .sound()
          .orElseThrow()
          .read(Math.round(from * RATE), (int) Math.round((to - from) * RATE), MONO)
          .samples()[0];
    }
  }

  private static double sweep(double time) {
    return 0.4 * Math.sin(2 * Math.PI * (200 * time + 40 * time * time));
  }

  /** Returns the mean square by which samples differ from the sweep from some time on. */
  private static double error(float[] samples, double start) {
    return IntStream.range(0, samples.length)
        .mapToDouble(at -> Math.pow(samples[at] - sweep(start + (double) at / RATE), 2))
        .average()
        .orElseThrow();
  }

  /** A shift of a millisecond or more would leave a tenth of the sweep's power at the best lag. */
  private static void assertInStep(Path file, double from, double to, double late)
      throws Exception {
    float[] samples = mono(file, from, to);
    double least =
        IntStream.rangeClosed(-32, 32)
            .mapToDouble(lag -> error(samples, from - late + lag / 32_000.0))
            .min()
            .orElseThrow();
    assertThat(least).as("%s from %s s", file.getFileName(), from).isLessThan(0.08 / 50);
  }

  @ParameterizedTest
  @CsvSource({
    "aac.mp4, 0",
    "aac.mkv, 0",
    "aac.ts, 0",
    "aac.flv, 0",
    "opus.webm, 0",
    "vorbis.webm, 0",
    "mp3.mov, 0",
    "flac.mkv, 0",
    "ac3.mpg, 0",
    "pcm.avi, 0",
    "wavering.mkv, 0",
    "edit-list.mp4, -3.2"
  })
  void isInStepFromStartToEnd(String name, double late) throws Exception {
    assertInStep(file(name), 0.05, 3, late);
    assertInStep(file(name), 11, 14.5, late);
  }

  @ParameterizedTest
  @CsvSource({
    "opus.mp4, 0.05, 2.9, 0", "fragmented.mp4, 0.05, 2.9, 0", "two-tracks.mp4, 0.05, 2.9, 0",
        "float.mov, 0.05, 2.9, 0",
    "late.mp4, 0.55, 3, 0.5", "late.avi, 0.6, 3, 0.504", "early.ts, 0, 2.4, -0.5",
        "very-late.ts, 16.1, 18, 16",
    "gap.mkv, 11, 13.2, 0", "gap.mkv, 15.2, 17.9, 0", "ends-early.mkv, 0.05, 1.45, 0",
        "joined.ts, 3, 5.9, 0",
    "joined.ts, 6.05, 9, 0", "joined.ts, 13, 15.9, 0"
  })
  void isInStepWhereverItsTrackPutsIt(String name, double from, double to, double late)
      throws Exception {
    assertInStep(file(name), from, to, late);
  }

  @ParameterizedTest
  @CsvSource({
    "late.mp4, 0, 0.47",
    "very-late.ts, 12, 15.9",
    "gap.mkv, 13.35, 15.05",
    "ends-early.mkv, 1.51, 3",
    "aac.mp4, 18.03, 19"
  })
  void isSilentWhereItsTrackHasNothing(String name, double from, double to) throws Exception {
    assertThat(mono(file(name), from, to)).containsOnly(0);
  }

  /**
   * The noise is one that AAC's decoder makes up, from a generator that a seek would leave behind.
   */
  @ParameterizedTest
  @MethodSource("files")
  void aRangeIsItsSliceOfOneWholeDecode(Path file) throws Exception {
    Random random = new Random(file.getFileName().toString().hashCode());
    for (SoundFormat format :
        List.of(
            MONO, new SoundFormat(44_100, 2), new SoundFormat(1000 + random.nextInt(20_000), 3))) {
      try (Video once = open(file);
          Video jumping = open(file)) {
        int length = (int) (once.info().duration() * format.rate());
        float[][] whole = once.sound().orElseThrow().read(0, length, format).samples();
        for (int round = 0; round < 6; round++) {
          int first = round == 0 ? length - 1 : random.nextInt(length);
          int count = 1 + random.nextInt(Math.min(2 * format.rate(), length - first));
          float[][] range = jumping.sound().orElseThrow().read(first, count, format).samples();
          for (int channel = 0; channel < format.channels(); channel++) {
            assertThat(
                    Arrays.mismatch(range[channel], 0, count, whole[channel], first, first + count))
                .as("%s samples from %s in %s", count, first, format)
                .isEqualTo(-1);
          }
        }
      }
    }
  }

  static List<Path> files() {
    return Fixtures.files("audio");
  }

  @ParameterizedTest
  @MethodSource("files")
  void changesNoFrame(Path file) throws Exception {
    try (Video with = open(file);
        Video without = new FfmpegDecoder().open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
      assertThat(with.info()).usingRecursiveComparison().isEqualTo(without.info());
      int last = with.info().frameCount() - 1;
      assertThat(Fixtures.bytes(with, 1, last).equals(Fixtures.bytes(without, 1, last))).isTrue();
    }
  }

  /** FFmpeg writes no list of several edits, so this puts one in the place of each track's own. */
  @Test
  void followsEachOfSeveralEdits() throws Exception {
    ByteBuffer file = ByteBuffer.allocate(1 << 20).put(Files.readAllBytes(file("aac.mp4"))).flip();
    String text = ISO_8859_1.decode(file.duplicate()).toString();
    double[][] fromAndSeconds = {{1, 3}, {14.2, 2}, {5.4, 4}};
    int more = 12 * (fromAndSeconds.length - 1);
    for (int at = text.lastIndexOf("elst"), ticks = 44_100;
        at > 0;
        at = text.lastIndexOf("elst", at - 1), ticks = 10_240) {
      int leadIn = file.getInt(at + 16);
      System.arraycopy(file.array(), at + 24, file.array(), at + 24 + more, file.limit() - at - 24);
      file.limit(file.limit() + more).position(at + 8).putInt(fromAndSeconds.length);
      for (double[] edit : fromAndSeconds) {
        file.putInt((int) (1000 * edit[1]))
            .putInt(leadIn + (int) Math.round(edit[0] * ticks))
            .putInt(1 << 16);
      }
      for (String box : List.of("moov", "trak", "edts", "elst")) {
        int size = text.lastIndexOf(box, at) - 4;
        file.putInt(size, file.getInt(size) + more);
      }
    }
    Path edited =
        Files.write(folder.resolve("edited.mp4"), Arrays.copyOf(file.array(), file.limit()));
    assertInStep(edited, 0, 3, -1);
    assertInStep(edited, 3, 5, 3 - 14.2);
    assertInStep(edited, 5, 9, 5 - 5.4);
    assertThat(mono(edited, 9.01, 10)).containsOnly(0);
  }

  @Test
  void aClockThatGoesBackWithoutTheVideosLosesTheTimeThatItDoubles() {
    List<Chunk> chunks =
        IntStream.of(0, 1, 2, 3, 4, 2, 3, 4, 5)
            .mapToObj(
                time ->
                    new Chunk(
                        new Bookmark(0, 0, 1, 0),
                        1,
                        time,
                        0,
                        1,
                        0,
                        Double.POSITIVE_INFINITY,
                        ByteBuffer.allocate(0)))
            .toList();
    SoundIndex index =
        new SoundIndex(new TrackScan.Result(1, chunks, false, false), (time, position) -> 0);
    assertThat(index.losses()).containsExactly(new Loss(Loss.Kind.DOUBLED, 2, 5));
    assertThat(index.heardBetween(0, 6)).containsExactly(0, 1, 5, 6, 7, 8);
  }

  @Test
  void monoIsTheMeanAndNoDownmixClips() throws Exception {
    try (Video video = open(file("six.mkv"))) {
      Sound sound = video.sound().orElseThrow();
      assertThat(sound.read(4000, 1, new SoundFormat(8000, 1)).samples()[0][0])
          .isCloseTo(0.5f, within(1e-4f));
      double side = Math.sqrt(0.5);
      float[][] stereo = sound.read(4000, 1, new SoundFormat(8000, 2)).samples();
      assertThat((double) stereo[0][0])
          .isCloseTo((0.9 + side * (0.3 + 0.9)) / (1 + 2 * side), within(1e-4));
      assertThat((double) stereo[1][0])
          .isCloseTo((0.6 + side * (0.3 + 0.6)) / (1 + 2 * side), within(1e-4));
      assertThat(sound.read(4000, 1, new SoundFormat(8000, 6)).samples()[3][0])
          .isCloseTo(-0.3f, within(1e-4f));
    }
    try (Video video = open(file("flac.mkv"))) {
      float[][] stereo =
          video.sound().orElseThrow().read(0, RATE, new SoundFormat(RATE, 2)).samples();
      assertThat(stereo[0])
          .containsExactly(stereo[1])
          .containsExactly(mono(file("flac.mkv"), 0, 1), within(1e-6f));
    }
  }

  @Test
  void listsTheTracks() throws Exception {
    try (Video two = open(file("two-tracks.mp4"));
        Video stream = open(file("aac.ts"));
        Video mute = open(Fixtures.video("sound/h264.mp4"))) {
      assertThat(two.soundTracks())
          .containsExactly(
              new SoundTrack("aac", 8000, 1, 3, "fra", false),
              new SoundTrack("aac", 44_100, 1, 3, "eng", true));
      assertThat(stream.soundTracks())
          .singleElement()
          .extracting(SoundTrack::rate)
          .isEqualTo(44_100);
      assertThat(mute.soundTracks()).isEmpty();
      assertThat(mute.sound()).isEmpty();
    }
  }

  /** Returns a copy of a file in which the packets of sound around some time are overwritten. */
  private Path spoilt(String name, double time) throws Exception {
    byte[] bytes = Files.readAllBytes(file(name));
    try (PacketCursor cursor = new PacketCursor(Blob.of(file(name)), DecodeOptions.DEFAULTS);
        SoundDemuxer packets = cursor.openSound(1)) {
      while (packets.next()) {
        AVPacket packet = packets.packet();
        if (Math.abs(packet.pts() * av_q2d(packets.stream().time_base()) - time) < 0.15) {
          Arrays.fill(
              bytes, (int) packet.pos() + 8, (int) packet.pos() + packet.size(), (byte) 0xff);
        }
      }
    }
    return Files.write(folder.resolve(name), bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"aac.mp4", "flac.mkv", "float.mov"})
  void damageFailsTheRangesThatHaveItAndIsSilenceIfSalvaged(String name) throws Exception {
    Natives.loadFfmpeg();
    Path file = spoilt(name, 1.5);
    assertThatThrownBy(() -> mono(file, 1, 2))
        .hasMessageMatching("its sound is damaged at 1\\.\\d+ s; .*salvage.*");
    assertInStep(file, 2.2, 2.9, 0);
    try (Video video = open(Blob.of(file), true)) {
      Sound sound = video.sound().orElseThrow();
      assertThat(sound.read(25_600, 10, MONO).samples()[0]).containsOnly(0);
      assertThat(sound.warnings()).singleElement().asString().contains("is silent there");
      assertThat(video.sound().orElseThrow().warnings()).isEmpty();
    }
  }

  /** Each is cut behind its last frame: in its packets of sound, or in the table of those. */
  @ParameterizedTest
  @CsvSource({"index-first.mp4, 300", "aac.flv, 200", "aac.mp4, 120"})
  void aFileThatLacksOnlySoundIsTruncated(String name, int lost) throws Exception {
    byte[] bytes = Files.readAllBytes(file(name));
    Path file = Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length - lost));
    try (Video mute = new FfmpegDecoder().open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
      double end = mute.info().duration();
      assertThat(Fixtures.reasonOf(() -> mono(file, end - 1, end))).isEqualTo(Reason.TRUNCATED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"aac.mp4", "aac.mkv", "aac.ts", "aac.flv", "pcm.avi", "ac3.mpg"})
  void findsAChunkByASeek(String name) throws Exception {
    Natives.loadFfmpeg();
    try (PacketCursor cursor = new PacketCursor(Blob.of(file(name)), DecodeOptions.DEFAULTS)) {
      DecodeOptions options = DecodeOptions.DEFAULTS;
      SoundIndexer indexer = new SoundIndexer(cursor, options);
      indexer.scan(false, ContainerLayout.read(cursor.demuxer(), cursor.channel()));
      SoundIndex index = indexer.index((time, position) -> 0).orElseThrow();
      Bookmark wanted = index.chunk(12).first();
      try (SoundDemuxer packets = cursor.openSound(index.track())) {
        assertThat(packets.seek(wanted.timestamp(), index.chunk(11).first().position())).isTrue();
        int passed = 0;
        while (packets.next() && !wanted.marks(packets.packet())) {
          passed++;
        }
        assertThat(wanted.marks(packets.packet())).isTrue();
        assertThat((long) passed).isLessThan(wanted.number() / 3);
      }
    }
  }
}
