package io.framemill.internal.format;

import io.framemill.internal.tensor.Encoding;
import io.framemill.internal.tensor.Images;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Tensor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * One view of one clip, or one part of that.
 *
 * @param pixels the tensor if the encoding is raw, else empty
 * @param images one for each frame unless the encoding is raw, else none
 */
public record Row(
    Header header, Encoding encoding, byte[] pixels, List<byte[]> images, List<Tensor> tensors)
    implements Serializable {

  public static Row raw(Header header, byte[] pixels, List<Tensor> tensors) {
    return new Row(header, Encoding.RAW, pixels, List.of(), tensors);
  }

  /** Returns this raw row in an encoding. */
  public Row encoded(Encoding wanted, int quality) {
    if (wanted == Encoding.RAW) {
      return this;
    }
    TensorFormat format = new TensorFormat(header.dtype(), header.layout(), List.of(), List.of());
    List<byte[]> frames = new ArrayList<>();
    for (int frame = 0; frame < header.frames(); frame++) {
      frames.add(Images.encode(format.picture(pixels, frame, header.size()), wanted, quality));
    }
    return new Row(header, wanted, new byte[0], frames, tensors);
  }

  /** Returns about how much room it takes. */
  public long bytes() {
    return pixels.length
        + images.stream().mapToLong(image -> image.length).sum()
        + tensors.stream().mapToLong(tensor -> tensor.data().length).sum()
        + header.origin().manifestBytes()
        + 24L * header.frames()
        + 512;
  }
}
