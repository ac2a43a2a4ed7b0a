package io.framemill.plugins.nvdec;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_P010LE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10LE;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_copy;

import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.picture.Orientation;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Size;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.junit.jupiter.api.Test;

class DownloaderTest {
  /** The width leaves a rest after any vector's length, and each plane has every word. */
  @Test
  void everyWordOfP010LosesItsLowSixBits() throws Exception {
    Size size = new Size(514, 518);
    int luma = (int) size.area();
    ByteBuffer packed = ByteBuffer.allocate(3 * luma).order(LITTLE_ENDIAN);
    CharBuffer expected = CharBuffer.allocate(3 * luma / 2);
    IntStream.range(0, luma).forEach(word -> packed.putChar((char) word));
    IntStream.range(0, luma).forEach(word -> expected.put((char) ((char) word >> 6)));
    for (int pair = 0; pair < luma / 4; pair++) {
      packed.putChar((char) pair).putChar((char) ~pair);
      expected.put(luma + pair, (char) ((char) pair >> 6));
      expected.put(luma + luma / 4 + pair, (char) ((char) ~pair >> 6));
    }
    Gpu copying =
        new FakeGpu() {
          @Override
          public int transfer(AVFrame picture, AVFrame target) {
            assertThat(target.format()).isEqualTo(AV_PIX_FMT_P010LE);
            return av_frame_copy(target, picture);
          }
        };
    try (Picture onGpu = Picture.of(new RawPicture("p010le", size, 2, false, 1, packed.array()));
        Downloader downloader =
            new Downloader(
                copying, new StreamKind(AV_CODEC_ID_HEVC, AV_PIX_FMT_YUV420P10LE, size));
        Picture planar = downloader.fetch(onGpu.frame())) {
      byte[] planes = Picture.toRaw(planar.frame(), Orientation.UPRIGHT).planes();
      assertThat(
              ByteBuffer.wrap(planes)
                  .order(LITTLE_ENDIAN)
                  .asCharBuffer()
                  .mismatch(expected.clear()))
          .isEqualTo(-1);
    }
  }
}
