package io.framemill.plugins.ming;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.plugins.kernel.PillowKernel;
import io.framemill.plugins.kernel.ThroughSize;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code ming-v1} resize. */
@AutoService(ResizerFactory.class)
public final class MingV1Resizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> MIN_PIXELS =
      Parameter.integer("min_pixels", 1, "The least area of a frame.").withDefault("43008");
  private static final Parameter<Integer> TOTAL_PIXELS =
      Parameter.integer(
              "total_pixels", 1, "The budget of pixels, counted once for each frame_factor frames.")
          .withDefault("4718592");

  public MingV1Resizer() {
    super(
        "ming-v1",
        "Shares a budget of pixels among the frames.",
        MIN_PIXELS,
        TOTAL_PIXELS,
        Geometry.RESIZED_HEIGHT,
        Geometry.RESIZED_WIDTH,
        Ming.FACTOR,
        Ming.FRAME_FACTOR);
  }

  @Override
  public Resizer create(Arguments arguments) {
    Optional<Size> asked = Geometry.resized(arguments);
    return (video, clip) -> {
      if (video.kind() == VideoInfo.Kind.VIDEO) {
        return Resize.to(OpenCvKernel.BICUBIC, size(arguments, asked, video.size(), clip));
      }
      List<Size> sizes =
          Arrays.stream(clip.frames()).limit(clip.unpaddedLength()).mapToObj(video::size).toList();
      Size second = sizes.get(Math.min(1, sizes.size() - 1));
      // The reference first brings each image to the list's usual size, to stack them.
      Kernel kernel =
          new ThroughSize(PillowKernel.BICUBIC, mostCommon(sizes), OpenCvKernel.BICUBIC);
      return Resize.to(kernel, size(arguments, asked, second, clip));
    };
  }

  private static Size size(Arguments arguments, Optional<Size> asked, Size source, Clip clip)
      throws VideoException {
    int factor = arguments.get(Ming.FACTOR);
    if (asked.isPresent()) {
      return Geometry.smart(asked.get(), factor, 4096, 16777216);
    }
    int minPixels = arguments.get(MIN_PIXELS);
    double share =
        (double) arguments.get(TOTAL_PIXELS)
            / clip.unpaddedLength()
            * arguments.get(Ming.FRAME_FACTOR);
    return Geometry.smart(source, factor, minPixels, Math.max(share, Math.floor(minPixels * 1.05)));
  }

  private static Size mostCommon(List<Size> sizes) {
    Map<Size, Long> counts =
        sizes.stream().collect(groupingBy(size -> size, LinkedHashMap::new, counting()));
    return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
