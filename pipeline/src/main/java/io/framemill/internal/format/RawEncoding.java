package io.framemill.internal.format;

import com.google.auto.service.AutoService;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.RgbImage;

/** Frames as the bytes of their tensor. */
@AutoService(FrameEncoding.class)
public record RawEncoding() implements FrameEncoding {
  @Override
  public String name() {
    return "raw";
  }

  @Override
  public Row encode(Row raw, int quality) {
    return raw;
  }

  @Override
  public RgbImage picture(Row row, int slot, TensorFormat tensor) {
    return tensor.picture(row.pixels(), slot, row.header().size());
  }

  @Override
  public long estimate(long rawBytes) {
    return rawBytes;
  }
}
