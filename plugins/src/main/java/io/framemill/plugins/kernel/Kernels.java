package io.framemill.plugins.kernel;

import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kernels that a {@code kernel=} parameter can name, and one for previews. */
public final class Kernels {
  /** Shrinks to within a level of {@code opencv-area}, and several times as fast. */
  public static final Kernel QUICK_AREA =
      new Kernel() {
        @Override
        public Scaler open(Size target) {
          return new FixedPointScaler(new AreaRule(), Resize.to(this, target));
        }
      };

  private Kernels() {}

  /** Returns a {@code kernel} parameter, without a default. */
  public static Parameter<Kernel> parameter(String help) {
    List<Kernel> all =
        Stream.<Kernel[]>of(
                OpenCvKernel.values(),
                PillowKernel.values(),
                TorchKernel.values(),
                TorchvisionKernel.values(),
                SwscaleKernel.values())
            .flatMap(Arrays::stream)
            .toList();
    return Parameter.choice("kernel", all, help);
  }

  static String name(String library, Enum<?> filter) {
    return library + "-" + filter.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
