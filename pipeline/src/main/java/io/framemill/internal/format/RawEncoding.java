package io.framemill.internal.format;

import com.google.auto.service.AutoService;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Frame;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;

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
  public void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException {
    for (int slot : slots) {
      receiver.accept(slot, Frame.of(tensor.picture(row.pixels(), slot, row.header().size())));
    }
  }

  @Override
  public long estimate(long rawBytes) {
    return rawBytes;
  }
}
