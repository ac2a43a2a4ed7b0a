package io.framemill.plugins.huggingface;

import static io.framemill.plugins.huggingface.Settings.CAP_PIXELS;
import static io.framemill.plugins.huggingface.Settings.CROP_SIZE;
import static io.framemill.plugins.huggingface.Settings.DO_CENTER_CROP;
import static io.framemill.plugins.huggingface.Settings.DO_RESIZE;
import static io.framemill.plugins.huggingface.Settings.KERNEL;
import static io.framemill.plugins.huggingface.Settings.LONGEST_EDGE;
import static io.framemill.plugins.huggingface.Settings.MAX_IMAGE_SIZE;
import static io.framemill.plugins.huggingface.Settings.MAX_PIXELS;
import static io.framemill.plugins.huggingface.Settings.MAX_SOFT_TOKENS;
import static io.framemill.plugins.huggingface.Settings.MAX_VIDEO_TOKENS;
import static io.framemill.plugins.huggingface.Settings.MERGE_SIZE;
import static io.framemill.plugins.huggingface.Settings.MIN_PIXELS;
import static io.framemill.plugins.huggingface.Settings.PATCH_SIZE;
import static io.framemill.plugins.huggingface.Settings.POOLING_KERNEL_SIZE;
import static io.framemill.plugins.huggingface.Settings.SHORTEST_EDGE;
import static io.framemill.plugins.huggingface.Settings.SIZE;
import static io.framemill.plugins.huggingface.Settings.TEMPORAL_PATCH_SIZE;

import io.framemill.plugins.kernel.ThroughSize;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How processors size frames. */
enum SizeRule {
  /** A fixed size or a short side, and then perhaps the middle. */
  SCALE_AND_CROP,
  /** The middle of a frame whose short side is a seventh longer than the crop. */
  CROP_WITH_MARGIN,
  /** A long side, and from there a square. */
  THROUGH_LONG_SIDE,
  /** Whole tokens, within bounds on a frame's area. */
  FRAME_AREA,
  /** The same, where the frames share the upper bound. */
  SHARED_AREA,
  /** Whole tokens, within bounds on the area of all frames. */
  CLIP_AREA,
  /** The same, and perhaps a bound for each frame. */
  CAPPED_CLIP_AREA,
  /** As many whole tokens as a budget allows, also for a small frame. */
  PATCH_BUDGET;

  private static final int MAX_LONG_SIDE = 4096;

  List<Parameter<?>> reads() {
    List<Parameter<?>> areas =
        List.of(MIN_PIXELS, MAX_PIXELS, PATCH_SIZE, MERGE_SIZE, TEMPORAL_PATCH_SIZE);
    List<Parameter<?>> own =
        switch (this) {
          case SCALE_AND_CROP ->
              List.of(SIZE, SHORTEST_EDGE, LONGEST_EDGE, CROP_SIZE, DO_CENTER_CROP);
          case CROP_WITH_MARGIN -> List.of(CROP_SIZE, DO_CENTER_CROP);
          case THROUGH_LONG_SIDE -> List.of(SIZE, LONGEST_EDGE, MAX_IMAGE_SIZE);
          case SHARED_AREA, CLIP_AREA -> areas;
          case FRAME_AREA, CAPPED_CLIP_AREA ->
              Stream.concat(areas.stream(), Stream.of(CAP_PIXELS, MAX_VIDEO_TOKENS)).toList();
          case PATCH_BUDGET -> List.of(PATCH_SIZE, MAX_SOFT_TOKENS, POOLING_KERNEL_SIZE);
        };
    return Stream.concat(own.stream(), Stream.of(DO_RESIZE, KERNEL)).toList();
  }

  Resizer resizer(Arguments settings) {
    if (this == SCALE_AND_CROP
        && settings.find(LONGEST_EDGE).isPresent()
        && settings.find(SHORTEST_EDGE).isEmpty()) {
      throw new IllegalArgumentException("longest_edge goes with shortest_edge; give both");
    }
    boolean scales = settings.find(DO_RESIZE).orElse(true);
    Optional<Size> crop =
        settings.find(CROP_SIZE).filter(any -> settings.find(DO_CENTER_CROP).orElse(true));
    Kernel kernel = settings.get(KERNEL);
    return (video, clip) -> {
      // The processors size a clip before they pad it.
      Size scaled = scales ? scaled(settings, video.size(), clip.unpaddedLength()) : video.size();
      if (scales && this == THROUGH_LONG_SIDE) {
        int side = settings.get(MAX_IMAGE_SIZE);
        return Resize.to(new ThroughSize(kernel, scaled, kernel), new Size(side, side));
      }
      Size output = crop.orElse(scaled);
      // Halves go towards zero, both where this crops and where it pads.
      Resize.Corner corner =
          new Resize.Corner(
              (scaled.height() - output.height()) / 2, (scaled.width() - output.width()) / 2);
      return new Resize(kernel, scaled, output, List.of(corner));
    };
  }

  private Size scaled(Arguments settings, Size source, int frames) throws VideoException {
    Optional<Size> fixed = settings.find(SIZE);
    if (fixed.isPresent()) {
      return Limits.checkSize(fixed.get().height(), fixed.get().width());
    }
    return switch (this) {
      case SCALE_AND_CROP ->
          withShortSide(source, settings.get(SHORTEST_EDGE), settings.find(LONGEST_EDGE));
      case CROP_WITH_MARGIN ->
          Geometry.withShortSide(source, settings.get(CROP_SIZE).height() * 256L / 224);
      case THROUGH_LONG_SIDE ->
          withLongSide(source, Math.min(MAX_LONG_SIDE, settings.get(LONGEST_EDGE)));
      case FRAME_AREA -> TokenGrid.of(settings).forFrame(source, frames);
      case SHARED_AREA -> TokenGrid.of(settings).forShare(source, frames);
      case CLIP_AREA, CAPPED_CLIP_AREA -> TokenGrid.of(settings).forClip(source, frames);
      case PATCH_BUDGET ->
          filling(
              source,
              (double) settings.get(PATCH_SIZE) * settings.get(POOLING_KERNEL_SIZE),
              settings.get(MAX_SOFT_TOKENS));
    };
  }

  private static Size withShortSide(Size source, int side, Optional<Integer> longest)
      throws VideoException {
    double shorter = Math.min(source.height(), source.width());
    double longer = Math.max(source.height(), source.width());
    if (longest.isEmpty() || longer / shorter * side <= longest.get()) {
      return Geometry.withShortSide(source, side);
    }
    double exact = longest.get() * shorter / longer;
    long rounded = (long) Math.rint(exact);
    return rounded == (long) shorter
        ? source
        : oriented(source, rounded, (long) (exact * longer / shorter));
  }

  private static Size withLongSide(Size source, int side) throws VideoException {
    double aspect = (double) source.width() / source.height();
    long shorter = (long) (aspect >= 1 ? side / aspect : side * aspect);
    return oriented(source, Math.max(1, shorter + shorter % 2), side);
  }

  private static Size filling(Size source, double tokenSide, int tokens) throws VideoException {
    double scale = Math.sqrt(tokens * tokenSide * tokenSide / source.area());
    double shorter = Math.floor(scale * Math.min(source.height(), source.width()) / tokenSide);
    double longer = Math.floor(scale * Math.max(source.height(), source.width()) / tokenSide);
    // A strip is one token across, and longer than the budget.
    return oriented(
        source,
        (long) (Math.max(1, shorter) * tokenSide),
        (long) (Math.min(tokens, longer) * tokenSide));
  }

  /** Returns a size that stands upright if the source does. */
  private static Size oriented(Size source, long shorter, long longer) throws VideoException {
    return source.width() < source.height()
        ? Limits.checkSize(longer, shorter)
        : Limits.checkSize(shorter, longer);
  }
}
