package io.framemill.plugins.sound;

import static java.util.Objects.requireNonNullElse;

import io.framemill.plugins.container.PacketCursor;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sound of a file that FFmpeg has open. It fetches and decodes only around what is read. */
public final class FileSound implements Sound, AutoCloseable {
  private record Conversion(Samples.Shape from, SoundFormat to) {}

  private final SoundIndex index;
  private final DecodeOptions options;
  private final ChunkDecoder decoder;
  private final Map<Conversion, Resampler> resamplers = new HashMap<>();
  private @Nullable Loss firstLoss;

  public FileSound(SoundIndex index, PacketCursor file, DecodeOptions options) {
    this.index = index;
    this.options = options;
    decoder = new ChunkDecoder(index, file, options);
  }

  @Override
  public Waveform read(long first, int count, SoundFormat format)
      throws VideoException, IOException {
    double from = (double) first / format.rate();
    double to = (double) (first + count) / format.rate();
    check(index.losses(), from, to);
    Map<Samples.Shape, List<ChunkDecoder.Placed>> byShape = new LinkedHashMap<>();
    for (int chunk :
        index.heardBetween(from - Resampler.REACH_SECONDS, to + Resampler.REACH_SECONDS)) {
      ChunkDecoder.Decoded decoded = decode(chunk);
      check(decoded.losses(), from, to);
      for (ChunkDecoder.Placed placed : decoded.samples()) {
        byShape.computeIfAbsent(placed.samples().shape(), any -> new ArrayList<>()).add(placed);
      }
    }
    Waveform range = Waveform.silence(format.channels(), count);
    byShape.forEach(
        (shape, samples) ->
            resamplers
                .computeIfAbsent(new Conversion(shape, format), any -> new Resampler(shape, format))
                .addTo(range, first, samples));
    checkNumbers(range, from, format.rate());
    return range;
  }

  private ChunkDecoder.Decoded decode(int chunk) throws VideoException, IOException {
    try {
      return decoder.decode(chunk);
    } catch (VideoException | IOException e) {
      // It may have stopped within a chunk.
      decoder.close();
      throw e;
    }
  }

  /** Floats are stored without any check, so their damage shows only as what is no number. */
  private void checkNumbers(Waveform range, double from, int rate) throws VideoException {
    for (float[] channel : range.samples()) {
      for (int at = 0; at < channel.length; at++) {
        if (!Float.isFinite(channel[at])) {
          double time = from + (double) at / rate;
          lose(new Loss(Loss.Kind.DAMAGED, time, time));
          channel[at] = 0;
        }
      }
    }
  }

  private void check(List<Loss> losses, double from, double to) throws VideoException {
    for (Loss loss : losses) {
      if (loss.overlaps(from, to)) {
        lose(loss);
      }
    }
  }

  private void lose(Loss loss) throws VideoException {
    if (!options.salvage()) {
      throw loss.verdict();
    }
    firstLoss = requireNonNullElse(firstLoss, loss);
  }

  /** Returns it without the warnings of earlier reads, which were for other clips. */
  public Sound afresh() {
    firstLoss = null;
    return this;
  }

  @Override
  public boolean hasFixedSize() {
    return index.hasFixedSize();
  }

  @Override
  public List<String> warnings() {
    return firstLoss == null ? List.of() : List.of(firstLoss.warning());
  }

  @Override
  public void close() {
    decoder.close();
    resamplers.values().forEach(Resampler::close);
  }
}
