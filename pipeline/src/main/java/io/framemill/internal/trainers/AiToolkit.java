package io.framemill.internal.trainers;

import static java.util.function.Function.identity;

import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** ostris/ai-toolkit, as of commit 27a03a9. */
@AutoService(Trainer.class)
public final class AiToolkit implements Trainer {
  static final Pattern PLACEHOLDER = Pattern.compile("\\[(name|trigger)]");

  @Override
  public String name() {
    return "ai-toolkit";
  }

  @Override
  public String file() {
    return "ai-toolkit.yaml";
  }

  @Override
  public String config(ClipSet clips) {
    return """
    # Put this in the place of `datasets` in an ai-toolkit job, under config.process.
    datasets:
      - folder_path: %s
        caption_ext: "txt"
        resolution: [%s]
        num_frames: %s
        # Without this, each clip is stretched to num_frames.
        auto_frame_count: %s
        fps: %s
        do_audio: %s
        cache_latents_to_disk: true
    """
        .formatted(
            Literals.quoted(clips.folder()),
            (int) Math.ceil(Math.sqrt((double) clips.largestArea())),
            clips.longest(),
            countsFrames(clips),
            Words.number(clips.rates().get(0)),
            clips.clips().stream().anyMatch(ClipSet.Item::hasSound));
  }

  private static boolean countsFrames(ClipSet clips) {
    return clips.lengths().size() > 1;
  }

  @Override
  public Stream<String> misfits(ClipSet clips) {
    double fps = clips.rates().get(0);
    boolean counts = countsFrames(clips);
    return Stream.of(
            clips.shortened(4),
            clips.ifAny(
                clip -> counts && (int) (clip.frames() / clip.fps() * fps) < clip.frames(),
                count ->
                    "counts too few frames in "
                        + count
                        + "; give the dataset's job one length, or an fps of 16 or 24"),
            clips.ifAny(
                clip -> !clip.size().equals(ClipSet.inSteps(clip.size(), 16)),
                count -> "resizes " + count + "; sides that are multiples of 16 fit"),
            clips.unfitForNewerModels(count -> "resizes " + count + " for Wan2.2-5B and LTX-2"),
            clips.offRate("does not take the rate from its model"),
            clips.ifAny(
                ClipSet.Item::hasPlaceholder,
                count ->
                    "replaces [name] or [trigger] in the captions of "
                        + count
                        + "; reword them, unless that is meant"),
            Stream.of("replaces [name] in the folder's path; rename the folder")
                .filter(any -> clips.folder().contains("[name]")))
        .flatMap(identity());
  }
}
