package io.framemill.spi.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * What every sampler has to do. Extend this in your tests, and say which sampler to check.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class SamplerContract {
  private static final Size SIZE = new Size(48, 64);

  /** Returns the sampler under test. */
  protected abstract SamplerFactory factory();

  /** Returns the settings to try, each as {@code key=value} words. */
  protected List<String> settings() {
    return List.of("");
  }

  @Test
  void isRegisteredUnderAWellFormedName() {
    Registration.check(SamplerFactory.class, factory());
  }

  @Test
  void namesOnlyFramesThatExistOrGivesAVerdict() {
    int planned = 0;
    for (String words : settings()) {
      for (VideoInfo video : videos()) {
        Optional<List<Clip>> clips = clips(words, video);
        planned += clips.isPresent() ? 1 : 0;
        for (Clip clip : clips.orElse(List.of())) {
          assertThat(Arrays.stream(clip.frames()).boxed())
              .as("'%s' on %s", words, video)
              .allMatch(frame -> frame >= 0 && frame < video.frameCount());
        }
      }
    }
    assertThat(planned).as("videos that it could plan").isPositive();
  }

  @Test
  void plansTheSameWhenAskedAgain() {
    for (String words : settings()) {
      for (VideoInfo video : videos()) {
        assertThat(clips(words, video))
            .as("'%s' on %s", words, video)
            .isEqualTo(clips(words, video));
      }
    }
  }

  @Test
  void sectionsTogetherGiveTheClipsAndCutsOfTheWhole() throws VideoException {
    for (String words : settings()) {
      for (VideoInfo video : videos()) {
        Optional<List<Clip>> whole = clips(words, video);
        int length = video.frameCount();
        if (whole.isEmpty()
            || !(plan(words, video) instanceof Plan.ByContent content)
            || content.picker().section(new Span(0, length)).isEmpty()) {
          continue;
        }
        List<Clip> clips = new ArrayList<>();
        List<Integer> cuts = new ArrayList<>();
        for (int from = 0, to; from < length; from = to) {
          to = Math.min(length, from + 1 + from % 37);
          Picker section = content.picker().section(new Span(from, to)).orElseThrow();
          for (int frame : candidates(content)) {
            if (frame >= from && (frame < to || section.needsMore())) {
              section.inspect(frame, frame(frame));
            }
          }
          clips.addAll(section.pick());
          cuts.addAll(section.cuts());
        }
        assertThat(clips).as("'%s' on %s", words, video).isEqualTo(pick(content, video));
        assertThat(cuts).as("'%s' on %s", words, video).isEqualTo(content.picker().cuts());
        assertThat(clips.stream().map(clip -> clip.frames()[0])).isSorted().doesNotHaveDuplicates();
      }
    }
  }

  private Plan plan(String words, VideoInfo video) throws VideoException {
    return factory().create(Arguments.parse(factory(), words)).plan(video, new SplittableRandom(1));
  }

  private static int[] candidates(Plan.ByContent plan) {
    return Arrays.stream(plan.candidates().frames()).sorted().distinct().toArray();
  }

  private static Frame frame(int number) {
    byte[] noise = new byte[(int) (3 * SIZE.area())];
    new SplittableRandom(number / 20).nextBytes(noise);
    return Frame.of(RgbImage.packed(SIZE, noise));
  }

  private static List<VideoInfo> videos() {
    List<VideoInfo> videos = new ArrayList<>();
    for (int frames : new int[] {1, 2, 3, 17, 64, 65, 301}) {
      videos.add(VideoInfo.atRate(SIZE, frames, 29.97).build());
    }
    videos.add(
        VideoInfo.builder(SIZE, new double[] {0, 0.01, 0.02, 3, 3.5, 9}, 9.5)
            .keyframes(new int[] {0})
            .build());
    videos.add(
        VideoInfo.atRate(SIZE, 3, 30)
            .images(VideoInfo.Kind.IMAGE_LIST, List.of(SIZE, SIZE, SIZE))
            .build());
    return videos;
  }

  private Optional<List<Clip>> clips(String words, VideoInfo video) {
    try {
      Plan plan = plan(words, video);
      if (!(plan instanceof Plan.ByContent content)) {
        return Optional.of(((Plan.Fixed) plan).clips());
      }
      return Optional.of(pick(content, video));
    } catch (VideoException verdict) {
      assertThat(verdict.reason())
          .isIn(Reason.TOO_SHORT, Reason.BAD_PARAMS, Reason.BAD_GEOMETRY, Reason.TOO_LARGE);
      assertThat(verdict.getMessage()).isNotBlank();
      return Optional.empty();
    }
  }

  private static List<Clip> pick(Plan.ByContent plan, VideoInfo video) throws VideoException {
    List<Clip> settled = List.of();
    for (int frame : candidates(plan)) {
      assertThat(frame).as("a candidate of %s", video).isBetween(0, video.frameCount() - 1);
      plan.picker().inspect(frame, frame(frame));
      settled = plan.picker().progress().map(now -> List.copyOf(now.settled())).orElse(settled);
    }
    List<Clip> picked = plan.picker().pick();
    assertThat(picked).as("the clips picked of %s", video).isNotEmpty();
    assertThat(picked.stream().limit(settled.size()))
        .as("the clips of %s that it had called settled", video)
        .containsExactlyElementsOf(settled);
    return picked;
  }
}
