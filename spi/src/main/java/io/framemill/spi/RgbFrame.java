package io.framemill.spi;

import java.util.Optional;

record RgbFrame(RgbImage rgb, Optional<RawPicture> raw) implements Frame.Retained {
  @Override
  public Size size() {
    return rgb.size();
  }

  @Override
  public long bytes() {
    return rgb.data().capacity() + raw.map(picture -> (long) picture.planes().length).orElse(0L);
  }

  @Override
  public void close() {}
}
