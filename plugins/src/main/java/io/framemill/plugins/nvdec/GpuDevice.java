package io.framemill.plugins.nvdec;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_EXPORT_DATA_FILM_GRAIN;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_DISCARD;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_FRAME_DATA_FILM_GRAIN_PARAMS;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ420P;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_side_data;

import io.framemill.plugins.ffmpeg.Codec;
import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.plugins.ffmpeg.Device;
import io.framemill.plugins.ffmpeg.PacketDecoder;
import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** A GPU, for one read. It never judges a file: whatever goes wrong, it declines. */
final class GpuDevice implements Device, AutoCloseable {
  private final GpuSession session;
  private final IntConsumer intact;
  private final DecoderSetup setup;
  private final StreamKind kind;
  private @Nullable Downloader downloader;

  /**
   * The packets whose pictures an edit list hides. FFmpeg would drop those before they are asked
   * about.
   */
  private final BitSet hidden = new BitSet();

  private boolean gavePicture;
  private volatile boolean stopped;

  /**
   * Takes what is told the packet of each sound picture, wanted or not, after that has come out.
   */
  GpuDevice(GpuSession session, DecoderSetup setup, IntConsumer intact) {
    this.intact = intact;
    this.session = session;
    this.setup = setup;
    this.kind = setup.kind();
  }

  @Override
  public @Nullable AVCodec decoderFor(int codecId) {
    return session.gpu().decoderFor(codecId);
  }

  @Override
  public void attach(AVCodecContext decoder, int threads) {
    session.gpu().attach(decoder);
    // Only in AV1 does the GPU add film grain. Elsewhere this shows where the CPU would have.
    if (kind.codecId() != AV_CODEC_ID_AV1) {
      decoder.export_side_data(AV_CODEC_EXPORT_DATA_FILM_GRAIN);
    }
  }

  @Override
  public Codec open(AVCodecParameters parameters, int threads, Codec.Care care)
      throws VideoException {
    // Now, or the first download would charge the engines with it.
    Natives.loadOpenCv();
    gavePicture = false;
    Optional<Codec> kept = session.takeKept();
    kept.ifPresent(codec -> codec.startOver(setup.declared().extradata()));
    return kept.isPresent() ? kept.get() : new Codec(parameters, this, threads, care);
  }

  @Override
  public void release(Codec codec, boolean asPromised) {
    if (asPromised) {
      session.gaveAllFrames();
    }
    if (asPromised && codec.errors() == 0 && codec.colours().equals(setup.colours())) {
      codec.flush();
      session.keep(codec);
    } else {
      codec.close();
    }
  }

  @Override
  public PacketDecoder driving(Codec codec) {
    return new PacketDecoder() {
      @Override
      public void decode(AVPacket packet, int number, int discard, Output output)
          throws VideoException {
        if (stopped) {
          throw new CancellationException();
        }
        session.waitFor(GpuUsage.Wait.ENGINES);
        if ((packet.flags() & AV_PKT_FLAG_DISCARD) != 0) {
          hidden.set(number);
        }
        codec.decode(
            packet.flags(packet.flags() & ~AV_PKT_FLAG_DISCARD), number, discard, checked(output));
        if (codec.lacksDevice()) {
          throw notOnGpu();
        }
        session.waitFor(GpuUsage.Wait.FILE);
      }

      @Override
      public void drain(Output output) throws VideoException {
        session.waitFor(GpuUsage.Wait.ENGINES);
        codec.drain(checked(output));
        session.waitFor(GpuUsage.Wait.FILE);
      }

      @Override
      public int errors() {
        return codec.errors();
      }
    };
  }

  private PacketDecoder.Output checked(PacketDecoder.Output output) {
    return (packet, picture) -> {
      if (session.gpu().layoutOf(picture) == AV_PIX_FMT_NONE) {
        throw notOnGpu();
      }
      if (!gavePicture) {
        gavePicture = true;
        session.gaveFirstPicture();
      }
      requireIntact(picture);
      if (packet < 0 || !hidden.get(packet)) {
        output.accept(packet, picture);
        intact.accept(packet);
      }
    };
  }

  private void requireIntact(AVFrame picture) throws VideoException {
    try {
      if (Codec.isCorrupt(picture)
          || (DecodeStatus.covers(kind.codecId()) && session.gpu().isDamaged(picture))) {
        throw GpuFaults.damaged();
      }
    } catch (IOException e) {
      throw session.inexact("it cannot tell whether a picture is damaged, as " + e.getMessage());
    }
  }

  private VideoException notOnGpu() {
    return session.explain(
        gavePicture
            ? GpuFaults.inexact("it changes to a format that this GPU lacks")
            : GpuFaults.lacks(kind));
  }

  /** Returns a picture in main memory, as the CPU would have decoded it. The caller closes it. */
  Picture download(AVFrame decoded) throws VideoException {
    // FFmpeg crops a hardware frame only at the right and the bottom, and leaves the rest in these.
    if (decoded.crop_top() != 0 || decoded.crop_left() != 0) {
      throw session.inexact("its pictures are cropped at the top or the left");
    }
    Size size = new Size(decoded.height(), decoded.width());
    if (!size.equals(kind.size())) {
      throw session.inexact("it gave a frame of " + size + " for a video of " + kind.size());
    }
    if (session.gpu().layoutOf(decoded) != StreamKind.gpuFormatFor(kind.pixelFormat())) {
      throw session.inexact("its pixel format changes");
    }
    // On the CPU the format may or may not follow the range, and a GPU's layout does not show it.
    if (kind.pixelFormat() == AV_PIX_FMT_YUVJ420P && decoded.color_range() != AVCOL_RANGE_JPEG) {
      throw session.inexact("it changes from full to limited range");
    }
    if (av_frame_get_side_data(decoded, AV_FRAME_DATA_FILM_GRAIN_PARAMS) != null) {
      throw session.inexact("it asks for film grain");
    }
    downloader = downloader == null ? new Downloader(session.gpu(), kind) : downloader;
    try {
      return downloader.fetch(decoded);
    } catch (IOException e) {
      throw failure("a frame cannot be fetched from it: " + e.getMessage());
    }
  }

  @Override
  public VideoException failure(String sign) {
    return session.explain(GpuFaults.failed(sign));
  }

  /** Ends the read at its next packet. Any thread may call this. */
  void stop() {
    stopped = true;
  }

  boolean isStopped() {
    return stopped;
  }

  @Override
  public void close() {
    if (downloader != null) {
      downloader.close();
    }
    session.close();
  }
}
