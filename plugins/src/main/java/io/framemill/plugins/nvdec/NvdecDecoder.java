package io.framemill.plugins.nvdec;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.ffmpeg.FfmpegVideo;
import io.framemill.spi.Arguments;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The {@code nvdec} decoder: the index, plan and checks of {@code ffmpeg}, on an NVIDIA GPU. */
@AutoService(DecoderFactory.class)
public final class NvdecDecoder extends BuiltIn implements DecoderFactory {
  private static final Parameter<Integer> SESSIONS =
      Parameter.integer("sessions", 1, "Videos that one GPU decodes at once.").withDefault("32");

  private static final Parameter<Integer> KEEP =
      Parameter.integer("keep", 0, "Decoders of up to 1080p that one GPU keeps between videos.")
          .withDefault("32");

  private static final Map<List<Integer>, GpuPool> POOLS = new ConcurrentHashMap<>();

  public NvdecDecoder() {
    super("nvdec", "H.264, HEVC, VP8, VP9 and AV1 on an NVIDIA GPU.", SESSIONS, KEEP);
  }

  @Override
  public Decoder create(Arguments arguments) {
    int sessions = arguments.get(SESSIONS);
    int keep = arguments.get(KEEP);
    return on(
        CudaGpu::findAll,
        () ->
            POOLS.computeIfAbsent(
                List.of(sessions, keep),
                limits ->
                    new GpuPool(CudaGpu.findAll().all(), sessions, keep, Slots.familyFile())));
  }

  @Override
  public OptionalInt autoOrder() {
    return OptionalInt.of(10);
  }

  /** Neither is asked for until the decoder is used, and the pool only if there are GPUs. */
  static Decoder on(Supplier<Gpu.Found> gpus, Supplier<GpuPool> pool) {
    return new Decoder() {
      @Override
      public boolean claims(Source source) {
        return source instanceof Source.File;
      }

      @Override
      public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
        return new FfmpegVideo(
            ((Source.File) source).blob(),
            options,
            (index, cursor, frames, output) -> {
              Optional<String> missing = missingRequirement();
              if (missing.isPresent()) {
                throw new DeclinedException(Reason.IO, missing.get());
              }
              GpuRead.read(pool.get(), index, cursor, options, frames, output);
            });
      }

      @Override
      public Optional<String> missingRequirement() {
        return gpus.get().missing();
      }

      @Override
      public Map<String, String> describe() {
        Map<String, String> facts = new HashMap<>();
        facts.put("gpus", String.valueOf(gpus.get().all().size()));
        if (missingRequirement().isEmpty()) {
          facts.putAll(pool.get().usage().describe());
        }
        return facts;
      }
    };
  }
}
