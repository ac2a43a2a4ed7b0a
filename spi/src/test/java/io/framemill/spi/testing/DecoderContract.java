package io.framemill.spi.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Frame;
import io.framemill.spi.Reason;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every decoder has to do. Extend this in your tests, and give it a few short videos.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class DecoderContract {
  /** Returns the decoder under test. */
  protected abstract DecoderFactory factory();

  /**
   * Returns intact videos that it reads, with sound if it reads that. All frames of one are held in
   * memory.
   */
  protected abstract List<Source> sources() throws IOException;

  /** Builds the decoder; override this if it needs parameters. */
  protected Decoder decoder() {
    return factory().create(Arguments.parse(factory(), ""));
  }

  @Test
  void isRegisteredUnderAWellFormedName() {
    Registration.check(DecoderFactory.class, factory());
  }

  @Test
  void givesTheSameFramesHoweverTheyAreAskedFor() throws Exception {
    assertThat(sources()).isNotEmpty().allMatch(decoder()::claims);
    Random random = new Random(1);
    for (Source source : sources()) {
      try (Video video = decoder().open(source, DecodeOptions.DEFAULTS)) {
        int count = video.info().frameCount();
        Map<Integer, ByteBuffer> all = read(video, IntStream.range(0, count).toArray());
        for (int round = 0; round < 4; round++) {
          int[] some = random.ints(1 + round, 0, count).sorted().distinct().toArray();
          assertThat(video.picturesToDecode(some)).isPositive();
          assertThat(all)
              .as("frames %s of %s", Arrays.toString(some), source)
              .containsAllEntriesOf(read(video, some));
        }
      }
    }
  }

  @Test
  void keepsARetainedFrameWhileOthersAreRead() throws Exception {
    for (Source source : sources()) {
      try (Video video = decoder().open(source, DecodeOptions.DEFAULTS)) {
        List<Frame.Retained> kept = new ArrayList<>();
        List<Optional<ByteBuffer>> raw = new ArrayList<>();
        video.read(
            new int[] {0},
            (index, frame) -> {
              kept.add(frame.retain());
              raw.add(rawPlanes(frame));
            });
        Map<Integer, ByteBuffer> all =
            read(video, IntStream.range(0, video.info().frameCount()).toArray());
        try (Frame.Retained first = kept.get(0)) {
          assertThat(first.size()).isEqualTo(video.info().size());
          assertThat(ByteBuffer.wrap(first.rgb().toBytes())).isEqualTo(all.get(0));
          first.dropConversions();
          assertThat(ByteBuffer.wrap(first.rgb().toBytes())).isEqualTo(all.get(0));
          assertThat(rawPlanes(first)).isEqualTo(raw.get(0));
        }
      }
    }
  }

  @Test
  void givesTheSameSoundHoweverItIsAskedFor() throws Exception {
    DecodeOptions withSound =
        new DecodeOptions() {
          @Override
          public boolean sound() {
            return true;
          }
        };
    SoundFormat format = new SoundFormat(16_000, 2);
    Random random = new Random(1);
    for (Source source : sources()) {
      try (Video video = decoder().open(source, withSound)) {
        for (Sound sound : video.sound().stream().toList()) {
          Waveform whole = sound.read(0, 2 * format.rate(), format);
          assertThat(whole.samples()).hasDimensions(format.channels(), 2 * format.rate());
          int first = random.nextInt(format.rate());
          List<Waveform> ranges = new ArrayList<>();
          video.read(
              new int[] {0},
              (index, frame) ->
                  ranges.add(assertDoesNotThrow(() -> sound.read(first, 1000, format))));
          assertThat(ranges.get(0).samples()[1])
              .as("samples from %s of %s", first, source)
              .containsExactly(Arrays.copyOfRange(whole.samples()[1], first, first + 1000));
        }
      }
    }
  }

  private static Optional<ByteBuffer> rawPlanes(Frame frame) throws VideoException {
    return frame.raw().map(picture -> ByteBuffer.wrap(picture.planes()));
  }

  @Test
  void stopsWhenItsTimeIsUp() throws Exception {
    DecodeOptions expired =
        new DecodeOptions() {
          @Override
          public boolean expired() {
            return true;
          }
        };
    Source source = sources().get(0);
    assertThatThrownBy(
            () -> {
              try (Video video = decoder().open(source, expired)) {
                read(video, new int[] {video.info().frameCount() - 1});
              }
            })
        .isInstanceOfSatisfying(
            VideoException.class,
            verdict -> assertThat(verdict.reason()).isEqualTo(Reason.TIMEOUT));
  }

  @Test
  void refusesAFileThatIsNoVideo(@TempDir Path folder) throws Exception {
    Source page =
        new Source.File(
            Blob.of(Files.writeString(folder.resolve("page.mp4"), "<html>Not found</html>")));
    if (decoder().claims(page)) {
      assertThatThrownBy(() -> decoder().open(page, DecodeOptions.DEFAULTS))
          .isInstanceOf(VideoException.class);
    }
  }

  private static Map<Integer, ByteBuffer> read(Video video, int[] frames)
      throws VideoException, IOException {
    Map<Integer, ByteBuffer> pictures = new LinkedHashMap<>();
    List<Integer> order = new ArrayList<>();
    video.read(
        frames,
        (index, frame) -> {
          assertThat(frame.rgb().size()).isEqualTo(frame.size());
          order.add(index);
          pictures.put(index, ByteBuffer.wrap(frame.rgb().toBytes()));
        });
    assertThat(order)
        .as("the frames handed over")
        .isEqualTo(Arrays.stream(frames).boxed().toList());
    return pictures;
  }
}
