package io.framemill.plugins.nvdec;

import static org.bytedeco.ffmpeg.global.avcodec.AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder_by_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avutil.AV_HWDEVICE_TYPE_CUDA;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_CUDA;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_ref;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_unref;
import static org.bytedeco.ffmpeg.global.avutil.av_hwdevice_ctx_create;
import static org.bytedeco.ffmpeg.global.avutil.av_hwframe_ctx_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_hwframe_ctx_init;
import static org.bytedeco.ffmpeg.global.avutil.av_hwframe_transfer_data;

import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Size;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVBufferRef;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVHWFramesContext;
import org.jspecify.annotations.Nullable;

/** One NVIDIA GPU. Its context costs hundreds of megabytes, so all videos of a process share it. */
final class CudaGpu implements Gpu {
  private static final int MAX_GPUS = 16;

  /** A decoder has up to 32 for decoding, and as many for output. */
  private static final int MAX_SURFACES = 64;

  /** A decoder of small pictures needs more than their memory. */
  private static final Size LEAST_DECODER = new Size(1080, 1920);

  private final AVBufferRef context;
  private final DecodeStatus status;

  private CudaGpu(AVBufferRef context) {
    this.context = context;
    status = new DecodeStatus(context);
  }

  /** Returns the GPUs, which are looked for once. */
  static Found findAll() {
    // Outside the holder, which would turn a failure into an error without its message.
    Natives.loadFfmpeg();
    return Once.FOUND;
  }

  private static final class Once {
    static final Found FOUND = search();
  }

  private static Found search() {
    List<AVBufferRef> gpus = new ArrayList<>();
    int result = 0;
    while (result >= 0 && gpus.size() < MAX_GPUS) {
      AVBufferRef context = new AVBufferRef(null);
      result =
          av_hwdevice_ctx_create(
              context, AV_HWDEVICE_TYPE_CUDA, String.valueOf(gpus.size()), null, 0);
      if (result >= 0) {
        gpus.add(context);
      }
    }
    if (gpus.isEmpty()) {
      return lacking("no NVIDIA GPU answers through libcuda.so.1; check that nvidia-smi lists one");
    }
    // A container can have the driver's compute libraries without its video ones.
    try {
      org.bytedeco.javacpp.Loader.loadGlobal("libnvcuvid.so.1");
    } catch (UnsatisfiedLinkError e) {
      return lacking(
          "the driver's libnvcuvid.so.1 cannot be loaded; set"
              + " NVIDIA_DRIVER_CAPABILITIES=compute,video,utility, or add its folder to"
              + " LD_LIBRARY_PATH");
    }
    if (!Natives.knowsPrivateStructs()) {
      return lacking(
          "with this FFmpeg, a GPU would not notice damage; use the FFmpeg that Framemill bundles");
    }
    try {
      return new Found(gpus.stream().<Gpu>map(CudaGpu::new).toList(), Optional.empty());
    } catch (LinkageError e) {
      return lacking(
          "the driver cannot be asked about damage ("
              + e.getMessage()
              + "); JNA needs a temporary folder in which programs may run");
    }
  }

  private static Found lacking(String what) {
    return new Found(List.of(), Optional.of(what));
  }

  @Override
  public @Nullable AVCodec decoderFor(int codecId) {
    // By name, for FFmpeg's own decoder: the default for AV1 is a library without hardware support.
    return avcodec_find_decoder_by_name(avcodec_get_name(codecId));
  }

  @Override
  public void attach(AVCodecContext decoder) {
    // FFmpeg's default get_format picks the device's format once this is set. Each further
    // thread would take a further surface, of which more than 32 can fail.
    decoder.hw_device_ctx(av_buffer_ref(context)).thread_count(1);
    // Pictures then stay in the driver's surfaces, so that it can be asked about them.
    if (DecodeStatus.covers(decoder.codec_id())) {
      decoder.hwaccel_flags(decoder.hwaccel_flags() | AV_HWACCEL_FLAG_UNSAFE_OUTPUT);
    }
  }

  @Override
  public boolean isDamaged(AVFrame picture) throws IOException {
    return status.isDamaged(picture);
  }

  @Override
  public int layoutOf(AVFrame picture) {
    return picture.format() == AV_PIX_FMT_CUDA
        ? new AVHWFramesContext(picture.hw_frames_ctx().data()).sw_format()
        : AV_PIX_FMT_NONE;
  }

  @Override
  public int transfer(AVFrame picture, AVFrame target) {
    return av_hwframe_transfer_data(target, picture, 0);
  }

  /** FFmpeg reports a full GPU as it does a missing codec, so this asks for the memory itself. */
  @Override
  public boolean hasRoomFor(StreamKind kind) {
    AVBufferRef surfaces = av_hwframe_ctx_alloc(context);
    if (surfaces == null) {
      return false;
    }
    Size size = kind.size().area() > LEAST_DECODER.area() ? kind.size() : LEAST_DECODER;
    new AVHWFramesContext(surfaces.data())
        .format(AV_PIX_FMT_CUDA)
        .sw_format(StreamKind.gpuFormatFor(kind.pixelFormat()))
        .height(size.height())
        .width(size.width())
        .initial_pool_size(MAX_SURFACES);
    int result = av_hwframe_ctx_init(surfaces);
    av_buffer_unref(surfaces);
    return result >= 0;
  }
}
