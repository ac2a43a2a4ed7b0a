package io.framemill.internal.format;

import com.google.auto.service.AutoService;
import io.framemill.internal.Services;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Tensor;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/** All frames of a row as one MP4 file of H.264. */
@AutoService(FrameEncoding.class)
public record Mp4Encoding() implements FrameEncoding {
  public static final int DEFAULT_QUANTIZER = 16;

  /** Ordinary footage becomes about this many times smaller. */
  private static final int SHRINKS = 64;

  /** Even grainy footage becomes this many times smaller. */
  private static final int SHRINKS_AT_LEAST = 16;

  /** A staged run holds a row's frames in one array. */
  private static final long MAX_RAW_BYTES = 1 << 30;

  private static final class Loaded {
    static final Mp4Encoder ENCODER = Services.first(Mp4Encoder.class);
  }

  @Override
  public String name() {
    return "mp4";
  }

  @Override
  public long estimate(long rawBytes) {
    return rawBytes / SHRINKS;
  }

  @Override
  public Optional<String> qualityFlag() {
    return Optional.of("mp4Quantizer");
  }

  @Override
  public long maxRawBytes(long maxRecordBytes) {
    return Math.min(MAX_RAW_BYTES, SHRINKS_AT_LEAST * maxRecordBytes);
  }

  @Override
  public Optional<String> refusal(Size size) {
    return Loaded.ENCODER
        .unmetNeed(size)
        .map(
            need ->
                "frames of %s cannot be stored as MP4, which needs %s; choose a --resize that gives that, such as cover or buckets"
                    .formatted(size, need));
  }

  /** Starts the file of so many frames, with a row's size and rate. */
  public static Mp4Encoder.Writer open(RowHeader row, int frames, int quantizer) {
    return Loaded.ENCODER.open(row.size(), frames, fps(row), quantizer);
  }

  /** The same, at a size that stored frames fill once they look like their source. */
  public static Mp4Encoder.Writer open(
      RowHeader row, int frames, int quantizer, Appearance left, Size size) {
    Mp4Encoder.Writer file = Loaded.ENCODER.open(size, frames, fps(row), quantizer);
    Size square = squared(row.size(), left);
    double zoom = Math.max(1, (double) size.width() / square.width());
    Size scaled =
        new Size((int) Math.round(square.height() * zoom), Math.max(size.width(), square.width()));
    return left.equals(Appearance.PLAIN)
        ? file
        : Loaded.ENCODER.correcting(left.curve(), scaled, size, file);
  }

  /** Returns the size of stored frames once their pixels are square. */
  public static Size squared(Size stored, Appearance left) {
    return left.pixelAspect() == 1
        ? stored
        : new Size(
            stored.height(),
            2 * (int) Math.max(1, Math.round(stored.width() * left.pixelAspect() / 2)));
  }

  /**
   * Returns the rate of a row's file. Frames that span no time have none, and get their source's.
   */
  public static double fps(RowHeader row) {
    return row.sampleFps() > 0 ? row.sampleFps() : row.video().fps();
  }

  /** Returns the row of a finished file. */
  public static Row row(RowHeader header, byte[] file, List<Tensor> tensors) {
    return new Row(header, new Mp4Encoding(), new byte[0], List.of(file), tensors);
  }

  @Override
  public Row encode(Row raw, int quality) throws VideoException {
    RowHeader header = raw.header();
    TensorFormat tensor = TensorFormat.bytes(header.layout());
    try (Mp4Encoder.Writer file = open(header, header.frames(), quality)) {
      for (int slot = 0; slot < header.frames(); slot++) {
        file.put(slot, tensor.picture(raw.pixels(), slot, header.size()));
      }
      return row(header, file.finish(), raw.tensors());
    }
  }

  @Override
  public void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException, IOException {
    DecoderFactory ffmpeg = Catalog.with(List.of()).find(DecoderFactory.class, "ffmpeg");
    Source file = new Source.File(new InMemory(UUID.randomUUID().toString(), row.files().get(0)));
    try (Video video =
        ffmpeg.create(Arguments.parse(ffmpeg, "")).open(file, DecodeOptions.DEFAULTS)) {
      if (video.info().frameCount() != row.header().frames()) {
        throw new VideoException(Reason.DAMAGED, "its MP4 has " + video.info());
      }
      video.read(slots, receiver);
    }
  }

  private record InMemory(String version, byte[] bytes) implements Blob {
    @Override
    public String location() {
      return "clip.mp4";
    }

    @Override
    public SeekableByteChannel open() {
      return new SeekableInMemoryByteChannel(bytes);
    }
  }
}
