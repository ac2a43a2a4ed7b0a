package io.framemill.spi.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Arguments;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.Value;
import io.framemill.spi.Waveform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What every extractor has to do. Extend this in your tests, and say which one to check.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class ExtractorContract {
  private static final Size SMALL = new Size(48, 64);
  private static final Size LARGE = new Size(301, 403);

  /** Each clip as the sizes of its frames, which can change within a video. */
  private static final List<List<Size>> CLIPS =
      List.of(
          List.of(new Size(1, 1)),
          List.of(new Size(1, 700), new Size(1, 700)),
          List.of(SMALL, SMALL, SMALL),
          List.of(LARGE, LARGE),
          List.of(SMALL, LARGE, SMALL.transposed()));

  /** What is done to a clip's frames. None of it but {@code BLACK} may change an answer. */
  private enum Treatment {
    NONE,
    BLACK,
    BACKWARDS,
    WIPED_AFTER_ITS_PREVIEW
  }

  /** Returns the plugin under test. */
  protected abstract ExtractorFactory factory();

  /** Returns the settings to try, each as {@code key=value} words. */
  protected List<String> settings() {
    return List.of("");
  }

  @Test
  void isRegisteredUnderAWellFormedName() {
    if (factory() instanceof MeasureFactory measure) {
      Registration.check(MeasureFactory.class, measure);
    } else {
      Registration.check(ExtractorFactory.class, factory());
    }
  }

  @Test
  void givesItsFieldsForAnyClip() throws Exception {
    for (String words : settings()) {
      // They are asked of one that is never opened.
      List<Field> fields = create(words).fields();
      assertThat(fields).extracting(Field::name).isNotEmpty().doesNotHaveDuplicates();
      try (Extractor<?> extractor = open(words)) {
        for (Treatment treatment : List.of(Treatment.NONE, Treatment.BLACK)) {
          for (List<Value> values : answers(extractor, CLIPS, treatment)) {
            assertThat(values)
                .as("'%s'", words)
                .map(Field::of)
                .containsExactlyInAnyOrderElementsOf(fields);
            assertThat(values.stream().flatMap(ExtractorContract::numbers))
                .as("'%s'", words)
                .allMatch(Double::isFinite);
          }
        }
      }
    }
  }

  @Test
  void goesBySlotsAndKeepsNoViewOfAFrame() throws Exception {
    for (String words : settings()) {
      try (Extractor<?> extractor = open(words)) {
        for (Treatment treatment :
            List.of(Treatment.BACKWARDS, Treatment.WIPED_AFTER_ITS_PREVIEW)) {
          assertThat(answers(extractor, CLIPS, treatment))
              .as("'%s' on frames that are %s", words, treatment)
              .usingRecursiveComparison()
              .isEqualTo(answers(extractor, CLIPS, Treatment.NONE));
        }
      }
    }
  }

  @Test
  void clipsThatAreUnderWayTogetherGetWhatEachDoesAlone() throws Exception {
    for (String words : settings()) {
      ExecutorService threads = Executors.newCachedThreadPool();
      try (Extractor<?> extractor = open(words)) {
        List<List<Value>> alone = new ArrayList<>();
        for (List<Size> clip : CLIPS) {
          alone.addAll(answers(extractor, List.of(clip), Treatment.NONE));
        }
        Callable<List<List<Value>>> together = () -> answers(extractor, CLIPS, Treatment.NONE);
        for (Future<List<List<Value>>> thread :
            threads.invokeAll(Collections.nCopies(4, together))) {
          assertThat(thread.get()).as("'%s'", words).usingRecursiveComparison().isEqualTo(alone);
        }
      } finally {
        threads.shutdownNow();
      }
    }
  }

  private Extractor<?> create(String words) {
    return factory().extractor(Arguments.parse(factory(), words));
  }

  private Extractor<?> open(String words) throws Exception {
    Extractor<?> extractor = create(words);
    extractor.open();
    return extractor;
  }

  private static Stream<Double> numbers(Value value) {
    return value instanceof Value.Numbers many
        ? many.numbers().stream()
        : Stream.ofNullable(value instanceof Value.Scalar one ? one.number() : null);
  }

  /** Finishes all clips before it waits for any, as a job may. */
  private static <P> List<List<Value>> answers(
      Extractor<P> extractor, List<List<Size>> clips, Treatment treatment) throws Exception {
    List<Extraction<P>> extractions = new ArrayList<>();
    List<Future<List<Value>>> pending = new ArrayList<>();
    for (List<Size> clip : clips) {
      Extraction<P> extraction = extractor.begin(new Info(clip.size()));
      extractions.add(extraction);
      if (extractor instanceof SoundExtractor listener) {
        play(listener, extraction, clip.size(), treatment);
      } else if (extractor.needs() != Extractor.Needs.PLAN) {
        show(extractor.preview(), extraction, clip, treatment);
      }
      pending.add(extraction.finish().toCompletableFuture());
    }
    extractor.flush();
    List<List<Value>> answers = new ArrayList<>();
    for (Future<List<Value>> answer : pending) {
      answers.add(answer.get(1, TimeUnit.MINUTES));
    }
    extractions.forEach(Extraction::close);
    return answers;
  }

  private static <P> void show(
      Measure.Preview<P> preview, Extraction<P> extraction, List<Size> clip, Treatment treatment)
      throws Exception {
    for (int turn = 0; turn < clip.size(); turn++) {
      int slot = treatment == Treatment.BACKWARDS ? clip.size() - 1 - turn : turn;
      byte[] pixels = new byte[(int) (3 * clip.get(slot).area())];
      if (treatment != Treatment.BLACK) {
        new SplittableRandom(slot).nextBytes(pixels);
      }
      P made = preview.of(Frame.of(RgbImage.packed(clip.get(slot), pixels)));
      if (treatment == Treatment.WIPED_AFTER_ITS_PREVIEW) {
        Arrays.fill(pixels, (byte) 0);
      }
      extraction.add(slot, made);
    }
  }

  /** Gives a stretch of noise for each frame; of silence, where the frames would be black. */
  @SuppressWarnings("unchecked") // A SoundExtractor began it.
  private static void play(
      SoundExtractor extractor, Extraction<?> extraction, int stretches, Treatment treatment)
      throws Exception {
    SplittableRandom noise = new SplittableRandom(0);
    for (int slot = 0; slot < stretches; slot++) {
      Waveform stretch =
          Waveform.silence(extractor.format().channels(), extractor.format().rate() / 10);
      for (float[] channel : stretch.samples()) {
        for (int at = 0; treatment != Treatment.BLACK && at < channel.length; at++) {
          channel[at] = noise.nextFloat(-1, 1);
        }
      }
      ((Extraction<Waveform>) extraction).add(slot, stretch);
    }
  }

  private record Info(int frames) implements ClipInfo {
    @Override
    public String videoId() {
      return "video";
    }

    @Override
    public int[] frameIndices() {
      return IntStream.range(0, frames).toArray();
    }

    @Override
    public double[] timestamps() {
      return IntStream.range(0, frames).mapToDouble(frame -> frame / sampleFps()).toArray();
    }

    @Override
    public double sampleFps() {
      return 10;
    }

    @Override
    public OptionalDouble enlargement() {
      return OptionalDouble.of(0.5);
    }
  }
}
