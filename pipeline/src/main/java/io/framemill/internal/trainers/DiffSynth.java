package io.framemill.internal.trainers;

import static java.util.function.Function.identity;

import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import java.util.stream.Stream;

/** The script for Wan in modelscope/DiffSynth-Studio, as of commit fed7b18. It takes only flags. */
@AutoService(Trainer.class)
public final class DiffSynth implements Trainer {
  @Override
  public String name() {
    return "diffsynth";
  }

  @Override
  public String file() {
    return "diffsynth.sh";
  }

  @Override
  public String config(ClipSet clips) {
    return """
    # Run this with sh in DiffSynth-Studio's folder, and add the flags of your model.
    # Leave --height and --width out, which would crop all clips to one shape.
    exec accelerate launch examples/wanvideo/model_training/train.py \\
      --dataset_base_path %s \\
      --dataset_metadata_path %s \\
      --data_file_keys video --num_frames %s --max_pixels %s \\
      "$@"
    """
        .formatted(
            Words.forShell(clips.folder()),
            Words.forShell(clips.folder() + "/metadata.jsonl"),
            ClipSet.inGroups(clips.longest(), 4),
            clips.largestArea());
  }

  @Override
  public Stream<String> misfits(ClipSet clips) {
    return Stream.of(
            clips.shortened(4),
            clips.resized(size -> ClipSet.inSteps(size, 16), "sides that are multiples of 16 fit"),
            clips.offRate("takes every frame as if it came at its model's rate"),
            clips.unfitForNewerModels(count -> "cannot train Wan2.2-5B on " + count),
            clips.ifAny(
                ClipSet.Item::hasSound,
                count ->
                    "is set up for Wan, which does not use the sound of "
                        + count
                        + "; for LTX-2, take --for=ltx2"))
        .flatMap(identity());
  }
}
