package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.sample.Keyframes;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.sample.Share;
import io.framemill.spi.Clip;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Resize;
import io.framemill.spi.Sampler;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The first stage of a pass: hands over a share's clips, each as soon as the sampler has settled
 * it.
 */
final class Sampling {
  /** A section that needs more reads on by so many frames at least, and then up to a keyframe. */
  private static final int LEAST_STEP = 16;

  /** What a row says of its video's clips if it is made before they are counted. */
  private static final int UNCOUNTED = 0;

  private final SampledVideo sampled;
  private final PluginInstance<Sampler> sampler;
  private final RowShapes shapes;
  private final HeldFrames frames;

  /** Makes the previews that later stages take of a frame, if they take any. */
  private final Optional<HeldFrames.Receiver> previewer;

  private final Deadline deadline;
  private final PlannedClip.Receiver next;
  private final ReportBuilder report;
  private final boolean hasSections;

  Sampling(
      SampledVideo sampled,
      RowShapes shapes,
      HeldFrames frames,
      Optional<HeldFrames.Receiver> previewer,
      Deadline deadline,
      ReportBuilder report,
      PlannedClip.Receiver next)
      throws VideoException, IOException {
    this.sampled = sampled;
    this.shapes = shapes;
    this.frames = frames;
    this.previewer = previewer;
    this.deadline = deadline;
    this.report = report;
    this.next = next;
    sampler = sampled.recipe().sampler();
    hasSections = sampled.hasSections();
  }

  /** Takes some of the video's units, or without a share, all. */
  void run(@Nullable Share share) throws VideoException, IOException {
    Span all = new Span(0, sampled.info().frameCount());
    boolean whole = share == null || share.isWhole();
    if (sampled.plan() instanceof Plan.Fixed fixed) {
      List<Clip> clips = fixed.clips();
      report.covers(clips, true);
      for (int number :
          (share == null ? NumberSet.first(clips.size()) : share.units()).stream().toArray()) {
        handOver(clips.get(number), number, clips.size());
      }
    } else if (hasSections) {
      for (Span section : whole ? List.of(all) : requireNonNull(share).units().runs()) {
        report.covers(
            new Look(sampler.call(it -> picker().section(section).orElseThrow())).at(section),
            whole);
      }
    } else {
      report.covers(sampled.check(new Look(picker()).at(all)), true);
    }
  }

  private Picker picker() {
    return ((Plan.ByContent) sampled.plan()).picker();
  }

  private void handOver(Clip clip, int number, int count) throws VideoException, IOException {
    Resize resize = shapes.resize(sampled.info(), clip);
    next.accept(
        new PlannedClip(
            clip,
            sampled.info(),
            null,
            resize,
            shapes.header(clip, resize, number, count),
            () -> ClipSound.of(clip, sampled, shapes),
            List.of()));
  }

  /** One picker's look at its candidates. */
  private final class Look {
    private final Picker picker;
    private final List<Clip> settled = new ArrayList<>();
    private boolean tellsProgress;

    Look(Picker picker) {
      this.picker = picker;
    }

    /** Shows it a section, and whatever it needs past that. Returns the clips that it picked. */
    List<Clip> at(Span section) throws VideoException, IOException {
      int[] candidates = sampled.framesOf(sampled.clipsOrCandidates());
      Keyframes keyframes = new Keyframes(sampled.info());
      int length = sampled.info().frameCount();
      // A read that starts at a keyframe repeats nothing of the one before.
      for (int from = section.from(), to; needs(from, section) && from < length; from = to) {
        to = keyframes.firstFrom(Math.max(section.to(), from + LEAST_STEP)).orElse(length);
        frames.decode(between(candidates, from, to), frame -> show(frame, section));
      }
      List<Clip> picked = sampler.call(it -> List.copyOf(picker.pick()));
      if (!picked.stream().limit(settled.size()).toList().equals(settled)) {
        throw sampler.blame("did not pick the clips that it had called settled");
      }
      List<Clip> rest = picked.subList(settled.size(), picked.size());
      int[] needed = sampled.framesOf(rest.isEmpty() ? rest : sampled.check(rest));
      frames.keepOnly(frame -> Arrays.binarySearch(needed, frame) >= 0);
      settle(picked, tellsProgress || hasSections ? UNCOUNTED : picked.size());
      frames.keepOnly(frame -> false);
      report.cuts(sampler.call(it -> List.copyOf(picker.cuts())));
      return picked;
    }

    private boolean needs(int frame, Span section) throws VideoException, IOException {
      return frame < section.to() || sampler.call(it -> picker.needsMore());
    }

    private int[] between(int[] candidates, int from, int to) {
      IntUnaryOperator place =
          frame -> {
            int found = Arrays.binarySearch(candidates, sampled.offset() + frame);
            return found >= 0 ? found : -found - 1;
          };
      return Arrays.copyOfRange(candidates, place.applyAsInt(from), place.applyAsInt(to));
    }

    private void show(SourceFrame frame, Span section) throws VideoException, IOException {
      int index = frame.index() - sampled.offset();
      if (index >= section.to()) {
        deadline.allowForPixels(sampled.info().size().area());
      }
      if (!needs(index, section)) {
        return;
      }
      sampler.run(it -> picker.inspect(index, frame.pixels()));
      Optional<Picker.Progress> progress = sampler.call(it -> picker.progress());
      if (!frames.hold(frame) && progress.isPresent() && previewer.isPresent()) {
        // So a clip of 4K is judged without a decode of its own.
        previewer.get().accept(frame);
        frames.holdPreviews(frame);
      }
      if (progress.isPresent()) {
        tellsProgress = true;
        settle(progress.get().settled(), UNCOUNTED);
        sampler.run(
            it -> frames.keepOnly(held -> progress.get().mayPick().test(held - sampled.offset())));
      }
    }

    /** Hands over those of some clips that are new. */
    private void settle(List<Clip> clips, int count) throws VideoException, IOException {
      frames.keepAll();
      while (settled.size() < clips.size()) {
        Clip clip = sampled.check(List.of(clips.get(settled.size()))).get(0);
        if (hasSections
            && !settled.isEmpty()
            && clip.frames()[0] <= settled.get(settled.size() - 1).frames()[0]) {
          throw sampler.blame("gave a section a clip that starts no later than the one before");
        }
        handOver(clip, hasSections ? clip.frames()[0] : settled.size(), count);
        settled.add(clip);
      }
    }
  }
}
