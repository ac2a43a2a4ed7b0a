package io.framemill.internal.trainers;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.function.Function.identity;

import com.google.auto.service.AutoService;
import io.framemill.spi.Size;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** kohya-ss/musubi-tuner, as of commit 30c658c. */
@AutoService(Trainer.class)
public final class MusubiTuner implements Trainer {
  private static final int STEP = 16;

  @Override
  public String name() {
    return "musubi-tuner";
  }

  @Override
  public String file() {
    return "musubi-tuner.toml";
  }

  @Override
  public String config(ClipSet clips) {
    return """
    # Give this file to musubi-tuner's scripts as --dataset_config.
    [general]
    resolution = %s
    enable_bucket = true
    caption_extension = ".txt"
    batch_size = 1

    [[datasets]]
    video_directory = %s
    cache_directory = %s
    # With "head", a long clip would also be taken at each shorter length.
    frame_extraction = "full"
    target_frames = %s
    max_frames = %s
    num_repeats = 1
    """
        .formatted(
            Literals.widthAndHeight(resolution(clips)),
            Literals.quoted(clips.folder()),
            Literals.quoted(clips.folder() + "/.cache/musubi-tuner"),
            clips.lengths(),
            clips.longest());
  }

  private static Size resolution(ClipSet clips) {
    Size commonest = clips.sizes().get(0);
    return commonest.area() < 4 * STEP * STEP ? new Size(2 * STEP, 2 * STEP) : commonest;
  }

  @Override
  public Stream<String> misfits(ClipSet clips) {
    List<Size> buckets = buckets(resolution(clips).area());
    return Stream.of(
            clips.shortened(4),
            clips.resized(
                size ->
                    Collections.min(
                        buckets,
                        comparingDouble(bucket -> Math.abs(aspect(bucket) - aspect(size)))),
                "its sizes have one area, and sides that are multiples of 16"),
            clips.offRate("takes every frame as if it came at its model's rate"),
            Stream.of(
                    "finds no cache in a path with [ and ]; rename the folder, or edit"
                        + " cache_directory")
                .filter(any -> clips.folder().matches("(?s).*\\[.+].*")))
        .flatMap(identity());
  }

  private static List<Size> buckets(long area) {
    int side = (int) Math.sqrt((double) area);
    return IntStream.iterate(
            side / 2 / STEP * STEP, width -> width < side + STEP, width -> width + STEP)
        .mapToObj(width -> new Size((int) (area / width / STEP * STEP), width))
        .flatMap(size -> Stream.of(size, size.transposed()))
        .sorted(comparingInt(Size::width).thenComparingInt(Size::height))
        .toList();
  }

  private static double aspect(Size size) {
    return (double) size.width() / size.height();
  }
}
