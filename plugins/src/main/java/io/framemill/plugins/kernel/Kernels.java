package io.framemill.plugins.kernel;

import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kernels that a {@code kernel=} parameter can name. */
public final class Kernels {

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
