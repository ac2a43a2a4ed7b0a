package io.framemill.plugins;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.plugins.kernel.Kernels;
import io.framemill.spi.FloatImage;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KernelTest {
  private static final JsonNode SOURCE = Fixtures.golden("kernels").get("source");

  static Stream<org.junit.jupiter.params.provider.Arguments> cases() {
    return Fixtures.cases("kernels", "cases").stream()
        .map(
            golden ->
                org.junit.jupiter.params.provider.Arguments.of(
                    golden.get("kernel").asText(), sizeOf(golden), golden));
  }

  private static Size sizeOf(JsonNode picture) {
    return new Size(picture.get("height").asInt(), picture.get("width").asInt());
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("cases")
  void matchesTheLibraryItIsNamedFor(String name, Size size, JsonNode golden) throws Exception {
    Frame noise = Frame.of(RgbImage.packed(sizeOf(SOURCE), SOURCE.get("values").binaryValue()));
    byte[] expected = golden.get("values").binaryValue();
    try (Kernel.Scaler scaler = Kernels.parameter("").parse(name).open(size)) {
      Pixels scaled = scaler.scale(noise);
      double worst = 0;
      for (int i = 0; i < 3 * size.area(); i++) {
        double difference =
            scaled instanceof FloatImage floats
                ? floats.data().get(i)
                    - ByteBuffer.wrap(expected).order(LITTLE_ENDIAN).getFloat(4 * i)
                : ((RgbImage) scaled).get(i / 3 / size.width(), i / 3 % size.width(), i % 3)
                    - (expected[i] & 0xff);
        worst = Math.max(worst, Math.abs(difference));
      }
      // Native libraries round differently from one processor's vector code to another's.
      assertThat(worst)
          .isLessThanOrEqualTo(
              name.startsWith("torch-") ? 0.002 : name.matches("(pillow|torchvision)-.*") ? 0 : 1);
    }
  }
}
