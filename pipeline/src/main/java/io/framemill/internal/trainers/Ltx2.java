package io.framemill.internal.trainers;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import io.framemill.spi.Size;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The preprocessing in Lightricks/LTX-2, as of commit 400fd31. It takes only flags. */
@AutoService(Trainer.class)
public final class Ltx2 implements Trainer {
  private static final int GROUP = 8;
  private static final int STEP = 32;

  @Override
  public String name() {
    return "ltx2";
  }

  @Override
  public String file() {
    return "ltx2.sh";
  }

  @Override
  public String config(ClipSet clips) {
    String buckets =
        clips.clips().stream().map(Ltx2::bucket).distinct().sorted().collect(joining(";"));
    return """
    # Run this with sh in LTX-2's packages/ltx-trainer, and add --model-path and --text-encoder-path.
    # Then train on .precomputed beside the clips, with a batch_size of 1 if there are several buckets.
    exec python scripts/process_dataset.py %s \\
      --resolution-buckets %s%s \\
      "$@"
    """
        .formatted(
            Words.forShell(clips.folder() + "/metadata.jsonl"),
            Words.forShell(buckets),
            isMute(clips) ? " --skip-audio" : "");
  }

  /** It refuses a bucket that its model cannot take. */
  private static String bucket(ClipSet.Item clip) {
    Size size = ClipSet.inSteps(clip.size(), STEP);
    return size.width() + "x" + size.height() + "x" + ClipSet.inGroups(clip.frames(), GROUP);
  }

  private static boolean isMute(ClipSet clips) {
    return clips.clips().stream().noneMatch(ClipSet.Item::hasSound);
  }

  @Override
  public Stream<String> misfits(ClipSet clips) {
    List<Size> buckets = clips.sizes().stream().map(size -> ClipSet.inSteps(size, STEP)).toList();
    return Stream.of(
            clips.shortened(GROUP),
            clips.resized(
                size -> nearest(buckets, size),
                "one size of each shape fits, with sides that are multiples of 32"),
            isMute(clips)
                ? Stream.of(
                    "gets no sound, so remove the block training_strategy.audio from its training"
                        + " config; or make the dataset with --recipe=ltx2-clips")
                : clips.ifAny(
                    clip -> !clip.hasSound(),
                    count ->
                        "leaves out "
                            + count
                            + " without sound; to train on all without it, add --skip-audio and"
                            + " remove the block training_strategy.audio from its training config"))
        .flatMap(identity());
  }

  private static Size nearest(List<Size> buckets, Size size) {
    return Collections.min(
        buckets,
        Comparator.<Size>comparingDouble(bucket -> Math.abs(logAspect(bucket) - logAspect(size)))
            .thenComparingLong(bucket -> -bucket.area()));
  }

  private static double logAspect(Size size) {
    return Math.log((double) size.width() / size.height());
  }
}
