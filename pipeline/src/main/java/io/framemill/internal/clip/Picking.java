package io.framemill.internal.clip;

import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Clip;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Shows a picker its candidates. A clip that it settles on the way is made there and then, from
 * retained frames, until one cannot be; that one and the rest wait for the end.
 */
final class Picking {
  /** Makes a clip during the read. */
  @FunctionalInterface
  interface Maker {
    /**
     * Returns false, having done nothing, if the clip has to wait.
     *
     * @param neededLater whether a later clip may have a frame too
     */
    boolean tryMake(int number, Clip clip, IntPredicate neededLater)
        throws VideoException, IOException;
  }

  private final SampledVideo sampled;
  private final PluginInstance<Sampler> sampler;
  private final Plan.ByContent plan;
  private final RetainedFrames retained;
  private final Maker maker;
  private final List<Clip> settled = new ArrayList<>();
  private int made;

  /** The frames before this one are kept for clips that wait. */
  private int reservedEnd;

  Picking(SampledVideo sampled, Plan.ByContent plan, RetainedFrames retained, Maker maker) {
    this.sampled = sampled;
    this.plan = plan;
    this.retained = retained;
    this.maker = maker;
    sampler = sampled.recipe().sampler();
  }

  /** Returns all clips, and leaves only the frames of those that are still to be made. */
  List<Clip> pick() throws VideoException, IOException {
    sampled
        .video()
        .read(
            sampled.framesOf(List.of(plan.candidates())),
            (index, frame) -> {
              sampler.onFrame(it -> plan.picker().inspect(index - sampled.offset(), frame));
              retained.offer(index, frame);
              try {
                followProgress();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    List<Clip> picked = sampled.check(sampler.call(it -> List.copyOf(plan.picker().pick())));
    if (!picked.stream().limit(settled.size()).toList().equals(settled)) {
      throw sampler.blame("did not pick the clips that it had called settled");
    }
    int[] needed = sampled.framesOf(picked.subList(made, picked.size()));
    retained.keepOnly(0, frame -> Arrays.binarySearch(needed, frame) >= 0);
    return picked;
  }

  private void followProgress() throws VideoException, IOException {
    Picker.Progress progress = sampler.call(it -> plan.picker().progress()).orElse(null);
    if (progress == null) {
      return;
    }
    IntPredicate mayPick = frame -> progress.mayPick().test(frame - sampled.offset());
    while (settled.size() < progress.settled().size()) {
      Clip clip = progress.settled().get(settled.size());
      int[] frames = sampled.framesOf(sampled.check(List.of(clip)));
      boolean isNext = made == settled.size() && Arrays.stream(frames).allMatch(retained::has);
      settled.add(clip);
      boolean moreFollow = settled.size() < progress.settled().size();
      if (isNext && maker.tryMake(made, clip, moreFollow ? frame -> true : mayPick)) {
        made++;
      } else {
        reservedEnd = Math.max(reservedEnd, frames[frames.length - 1] + 1);
      }
    }
    sampler.run(it -> retained.keepOnly(reservedEnd, mayPick));
  }

  /** Returns the cuts that the picker found, numbered in the whole video. */
  List<Integer> cuts() throws VideoException, IOException {
    return sampler.call(
        it -> plan.picker().cuts().stream().map(cut -> sampled.offset() + cut).toList());
  }
}
