package io.framemill.plugins.nvdec;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import org.bytedeco.ffmpeg.avutil.AVBufferRef;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVHWDeviceContext;

/**
 * Asks NVIDIA's driver whether a picture was damaged, which FFmpeg never does. The question takes
 * the picture's surface and decoder, and those are known only to FFmpeg's private structs:
 *
 * <pre>
 * buf[1]->data  NVDECFrame    0: idx      8: idx_ref        24: decoder
 *               NVDECDecoder  0: decoder  8: hw_device_ref
 * </pre>
 */
final class DecodeStatus {
  private static final int FRAME_BYTES = 32;
  private static final int INDEX_REF = 8;
  private static final int DECODER = 24;
  private static final int DEVICE_REF = 8;

  /** Where an {@code AVBufferRef} has its data. */
  private static final int DATA = 8;

  /** A {@code CUVIDGETDECODESTATUS} starts with the status. The rest is reserved. */
  private static final int STATUS_INTS = 48;

  private static final int ERROR = 8;
  private static final int CONCEALED = 9;

  private final NativeLibrary cuda = NativeLibrary.getInstance("libcuda.so.1");
  private final Function pushContext = cuda.getFunction("cuCtxPushCurrent_v2");
  private final Function popContext = cuda.getFunction("cuCtxPopCurrent_v2");
  private final Function getStatus =
      NativeLibrary.getInstance("libnvcuvid.so.1").getFunction("cuvidGetDecodeStatus");
  private final Pointer device;
  private final Pointer cudaContext;

  DecodeStatus(AVBufferRef device) {
    this.device = new Pointer(device.data().address());
    // An AVCUDADeviceContext, which is public, starts with it.
    cudaContext = new Pointer(new AVHWDeviceContext(device.data()).hwctx().address()).getPointer(0);
  }

  /** Returns whether the driver keeps a status for a codec's pictures. */
  static boolean covers(int codecId) {
    return codecId == AV_CODEC_ID_H264 || codecId == AV_CODEC_ID_HEVC;
  }

  boolean isDamaged(AVFrame picture) throws IOException {
    Pointer frame = frameOf(picture);
    int[] status = new int[STATUS_INTS];
    check(pushContext.invokeInt(new Object[] {cudaContext}));
    int result =
        getStatus.invokeInt(
            new Object[] {frame.getPointer(DECODER).getPointer(0), frame.getInt(0), status});
    check(popContext.invokeInt(new Object[] {new long[1]}));
    check(result);
    return status[0] == ERROR || status[0] == CONCEALED;
  }

  /** Returns a picture's {@code NVDECFrame}, once its parts are seen to lead where they should. */
  private Pointer frameOf(AVFrame picture) throws IOException {
    AVBufferRef buffer = picture.buf(1);
    if (buffer != null && buffer.size() == FRAME_BYTES) {
      Pointer frame = new Pointer(buffer.data().address());
      Pointer index = frame.getPointer(INDEX_REF);
      Pointer decoder = frame.getPointer(DECODER);
      if (index != null
          && decoder != null
          && index.getInt(0) == frame.getInt(0)
          && device.equals(decoder.getPointer(DEVICE_REF).getPointer(DATA))) {
        return frame;
      }
    }
    throw new IOException("FFmpeg does not describe its pictures as expected");
  }

  private static void check(int result) throws IOException {
    if (result != 0) {
      throw new IOException("the driver gave the error " + result);
    }
  }
}
