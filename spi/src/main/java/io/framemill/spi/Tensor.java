package io.framemill.spi;

import java.util.List;

/**
 * A tensor of a row.
 *
 * @param name unique in its row
 * @param dtype NumPy's name for the type, such as {@code uint8}
 * @param layout one letter for each axis, such as {@code CHW}
 * @param shape the length of each axis
 * @param data little-endian, in C order
 */
public record Tensor(String name, String dtype, String layout, List<Integer> shape, byte[] data)
    implements Value {
  /** Checks that the layout names each axis. */
  public Tensor {
    shape = List.copyOf(shape);
    if (layout.length() != shape.size()) {
      throw new IllegalArgumentException("layout " + layout + " does not fit shape " + shape);
    }
  }

  @Override
  public Field.Type type() {
    return Field.Type.TENSOR;
  }
}
