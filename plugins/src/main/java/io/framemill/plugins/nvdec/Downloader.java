package io.framemill.plugins.nvdec;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10LE;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_copy_props;
import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.CV_MAKETYPE;
import static org.bytedeco.opencv.global.opencv_core.split;

import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Picture;
import io.framemill.plugins.picture.PicturePool;
import java.io.IOException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;

/**
 * Fetches a GPU's NV12 and P010 pictures into the planes that the CPU decodes to. swscale takes
 * other paths for the two layouts, which round differently, so rows would else depend on the
 * worker.
 */
final class Downloader implements AutoCloseable {
  /** P010 keeps its ten bits at the top of each word. */
  private static final double P010_SCALE = 1.0 / 64;

  /** OpenCV rounds to the nearest; this makes it round down, as a shift does. */
  private static final double P010_OFFSET = -31.5 / 64;

  private final Gpu gpu;
  private final boolean tenBits;
  private final PicturePool pictures;

  /** Takes the chroma pairs. Its luma points into the picture that is being fetched. */
  private final Picture packed;

  Downloader(Gpu gpu, StreamKind kind) {
    Natives.loadOpenCv();
    this.gpu = gpu;
    tenBits = kind.pixelFormat() == AV_PIX_FMT_YUV420P10LE;
    packed = Picture.blank(StreamKind.gpuFormatFor(kind.pixelFormat()), kind.size());
    pictures = new PicturePool(kind.pixelFormat(), kind.size());
  }

  /** Returns whether a GPU's picture can be brought to this format. */

  /** Returns a copy of a picture of the right kind, which the caller closes. */
  Picture fetch(AVFrame onGpu) throws IOException {
    Picture picture = pictures.next();
    AVFrame planar = picture.frame();
    packed.frame().data(0, planar.data(0)).linesize(0, planar.linesize(0));
    int result = gpu.transfer(onGpu, packed.frame());
    if (result < 0) {
      picture.close();
      throw new IOException(Natives.errorText(result));
    }
    repack(planar);
    av_frame_copy_props(planar, onGpu);
    return picture;
  }

  private void repack(AVFrame planar) {
    try (Mat luma = plane(planar, 0, 1);
        Mat pairs = plane(packed.frame(), 1, 2);
        Mat blue = plane(planar, 1, 1);
        Mat red = plane(planar, 2, 1);
        MatVector chroma = new MatVector(blue, red)) {
      if (tenBits) {
        luma.convertTo(luma, -1, P010_SCALE, P010_OFFSET);
        pairs.convertTo(pairs, -1, P010_SCALE, P010_OFFSET);
      }
      split(pairs, chroma);
    }
  }

  private Mat plane(AVFrame frame, int plane, int channels) {
    int shift = plane == 0 ? 0 : 1;
    return new Mat(
        frame.height() >> shift,
        frame.width() >> shift,
        CV_MAKETYPE(tenBits ? CV_16U : CV_8U, channels),
        frame.data(plane),
        frame.linesize(plane));
  }

  @Override
  public void close() {
    packed.close();
    pictures.close();
  }
}
