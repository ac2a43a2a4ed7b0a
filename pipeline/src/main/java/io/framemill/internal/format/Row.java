package io.framemill.internal.format;

import io.framemill.spi.Tensor;
import java.io.Serializable;
import java.util.List;

/**
 * One view of one clip, or one part of that.
 *
 * @param pixels the tensor if the encoding is raw, else empty
 * @param images one for each frame unless the encoding is raw, else none
 */
public record Row(
    RowHeader header,
    FrameEncoding encoding,
    byte[] pixels,
    List<byte[]> images,
    List<Tensor> tensors)
    implements Serializable {

  public static Row raw(RowHeader header, byte[] pixels, List<Tensor> tensors) {
    return new Row(header, new RawEncoding(), pixels, List.of(), tensors);
  }

  /** Returns the same frames, with other words about their video. */
  public Row with(VideoMetadata video) {
    return new Row(header.with(video), encoding, pixels, images, tensors);
  }

  public boolean isRaw() {
    return encoding instanceof RawEncoding;
  }

  /** Returns about how much room it takes. */
  public long bytes() {
    return pixels.length
        + images.stream().mapToLong(image -> image.length).sum()
        + tensors.stream().mapToLong(tensor -> tensor.data().length).sum()
        + header.video().manifestBytes()
        + 24L * header.frames()
        + 512;
  }
}
