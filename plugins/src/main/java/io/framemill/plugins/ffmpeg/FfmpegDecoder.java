package io.framemill.plugins.ffmpeg;

import static java.util.stream.Collectors.joining;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG2VIDEO;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MPEG4;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PRORES;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avutil.av_version_info;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltInDecoder;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** The {@code ffmpeg} decoder. */
@AutoService(DecoderFactory.class)
public final class FfmpegDecoder extends BuiltInDecoder {
  private static final List<Integer> COMMON_CODECS =
      List.of(
          AV_CODEC_ID_H264,
          AV_CODEC_ID_HEVC,
          AV_CODEC_ID_VP8,
          AV_CODEC_ID_VP9,
          AV_CODEC_ID_AV1,
          AV_CODEC_ID_MPEG2VIDEO,
          AV_CODEC_ID_MPEG4,
          AV_CODEC_ID_PRORES,
          AV_CODEC_ID_MJPEG);

  /** Looking for dav1d takes a while, so only AV1 asks. */
  private final Supplier<Optional<Dav1d>> dav1d;

  public FfmpegDecoder() {
    this(Dav1d::installed);
  }

  FfmpegDecoder(Supplier<Optional<Dav1d>> dav1d) {
    super(
        "ffmpeg",
        "Video files on the CPU, decoding only what the wanted frames need.",
        OptionalInt.of(20));
    this.dav1d = dav1d;
  }

  @Override
  public boolean claims(Source source) {
    return source instanceof Source.File;
  }

  @Override
  public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
    return new FfmpegVideo(
        ((Source.File) source).blob(),
        options,
        new FfmpegVideo.Reader() {
          @Override
          public void read(
              VideoIndex index, PacketCursor cursor, int[] frames, FrameReader.Output output)
              throws VideoException, IOException {
            FrameReader reader =
                new FrameReader(index, cursor, CpuDevice.INSTANCE, options, frames, output);
            Optional<Dav1d> library = dav1dFor(index);
            if (library.isPresent()) {
              reader.read(library.get());
            } else {
              reader.read();
            }
          }

          @Override
          public Optional<String> speedAdvice(VideoIndex index) {
            return index.isAv1() && dav1dFor(index).isEmpty()
                ? Optional.of("AV1 decodes about twice as fast with dav1d: " + Dav1d.howToInstall())
                : Optional.empty();
          }
        });
  }

  private Optional<Dav1d> dav1dFor(VideoIndex index) {
    return index.isAv1() ? dav1d.get() : Optional.empty();
  }

  @Override
  public Optional<String> version() {
    Natives.loadFfmpeg();
    return Optional.of(av_version_info().getString());
  }

  @Override
  public Map<String, String> describe() {
    String version = version().orElseThrow();
    String av1 =
        dav1d
            .get()
            .map(Dav1d::toString)
            .orElse("the bundled libaom; for about twice the speed, " + Dav1d.howToInstall());
    String codecs =
        COMMON_CODECS.stream()
            .filter(codec -> CpuDevice.INSTANCE.decoderFor(codec) != null)
            .map(codec -> avcodec_get_name(codec).getString())
            .collect(joining(" "));
    return Map.of("version", version, "codecs", codecs, "av1", av1);
  }
}
