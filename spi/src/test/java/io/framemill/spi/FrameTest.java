package io.framemill.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class FrameTest {
  @Test
  void aRetainedFrameKeepsItsRawPictureAndCountsIt() throws VideoException {
    Size size = new Size(2, 2);
    RawPicture picture = new RawPicture("gray", size, 0, true, 1, new byte[4]);
    Frame decoded =
        new Frame() {
          @Override
          public Size size() {
            return size;
          }

          @Override
          public RgbImage rgb() {
            return RgbImage.packed(size, new byte[12]);
          }

          @Override
          public Optional<RawPicture> raw() {
            return Optional.of(picture);
          }
        };
    try (Frame.Retained kept = decoded.retain()) {
      assertThat(kept.raw()).containsSame(picture);
      assertThat(kept.bytes()).isEqualTo(16);
    }
  }
}
