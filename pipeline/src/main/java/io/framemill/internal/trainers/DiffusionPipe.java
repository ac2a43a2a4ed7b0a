package io.framemill.internal.trainers;

import static java.util.function.Function.identity;

import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import io.framemill.spi.Size;
import java.util.stream.Stream;

/** tdrussell/diffusion-pipe, as of commit 8f83dbf. */
@AutoService(Trainer.class)
public final class DiffusionPipe implements Trainer {
  private static final int STEP = 16;

  @Override
  public String name() {
    return "diffusion-pipe";
  }

  @Override
  public String file() {
    return "diffusion-pipe.toml";
  }

  /**
   * Its {@code size_buckets} would say this more directly, but mixes them up if two share a shape.
   */
  @Override
  public String config(ClipSet clips) {
    return """
    # Name this file as `dataset` in diffusion-pipe's main config.
    # The lengths hold for a model that trains at %s frames a second.
    resolutions = [%s]
    enable_ar_bucket = true
    ar_buckets = %s
    frame_buckets = %s

    [[directory]]
    path = %s
    num_repeats = 1
    """
        .formatted(
            Words.rounded(clips.rates().get(0)),
            Literals.widthAndHeight(clips.sizes().get(0)),
            clips.sizes().stream().map(Literals::widthAndHeight).toList(),
            clips.lengths(),
            Literals.quoted(clips.folder()));
  }

  @Override
  public Stream<String> misfits(ClipSet clips) {
    long area = clips.sizes().get(0).area();
    return Stream.of(
            clips.shortened(4),
            clips.resized(
                size -> bucket(size, area),
                "its sizes have one area, and sides that are multiples of 16"),
            clips.unfitForNewerModels(count -> "resizes " + count + " for Wan2.2-5B and LTX-2"),
            clips.offRate(
                "resamples each clip to its model's rate, which shortens or skips a faster one"))
        .flatMap(identity());
  }

  private static Size bucket(Size size, long area) {
    double aspect = Math.max(1, Math.rint(1000.0 * size.width() / size.height())) / 1000;
    double width = Math.sqrt(area * aspect);
    return new Size(nearestStep(area / width), nearestStep(width));
  }

  private static int nearestStep(double side) {
    return STEP * (int) Math.max(1, Math.rint(side / STEP));
  }
}
