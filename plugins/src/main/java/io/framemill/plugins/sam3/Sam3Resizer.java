package io.framemill.plugins.sam3;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.Kernels;
import io.framemill.plugins.kernel.PillowKernel;
import io.framemill.plugins.kernel.TorchKernel;
import io.framemill.plugins.resize.SizedResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.VideoInfo;

/** The {@code sam3} resize. */
@AutoService(ResizerFactory.class)
public final class Sam3Resizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> SIZE =
      Parameter.integer("size", 1, "The side of the square.").withDefault("1008");
  private static final Parameter<Kernel> KERNEL =
      Kernels.parameter("How to scale; else as SAM 3 does for that kind of source.").optional();

  public Sam3Resizer() {
    super("sam3", "Stretches each frame to a square.", SIZE, KERNEL);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int size = arguments.get(SIZE);
    return new SizedResizer(
        size,
        size,
        (video, clip) ->
            Resize.to(
                arguments.find(KERNEL).orElse(kernelFor(video.kind())),
                Limits.checkSize(size, size)));
  }

  private static Kernel kernelFor(VideoInfo.Kind kind) {
    return switch (kind) {
      case VIDEO -> TorchKernel.BICUBIC;
      case IMAGE, IMAGE_FOLDER -> PillowKernel.BILINEAR;
      case IMAGE_LIST -> PillowKernel.BICUBIC;
    };
  }
}
