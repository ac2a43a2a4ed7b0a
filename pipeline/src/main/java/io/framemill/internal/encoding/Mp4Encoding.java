package io.framemill.internal.encoding;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.auto.service.AutoService;
import io.framemill.internal.Services;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Extraction;
import io.framemill.spi.Field;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** All frames of a row as one MP4 file of H.264, with its sound as AAC. */
@AutoService(FrameEncoding.class)
public record Mp4Encoding() implements FrameEncoding {
  public static final int DEFAULT_QUANTIZER = 16;

  /** Ordinary footage becomes about this many times smaller. */
  private static final int SHRINKS = 64;

  /** Even grainy footage becomes this many times smaller. */
  private static final int SHRINKS_AT_LEAST = 16;

  /** AAC is about this many times smaller than floats. */
  private static final int SOUND_SHRINKS = 10;

  /** A row's raw size has to fit an int. */
  private static final long MAX_RAW_BYTES = 1 << 30;

  private static final class Loaded {
    static final Mp4Encoder ENCODER = Services.first(Mp4Encoder.class);
  }

  static Mp4Encoder encoder() {
    return Loaded.ENCODER;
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
  public long estimateSound(long rawBytes) {
    return rawBytes / SOUND_SHRINKS;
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

  @Override
  public Optional<String> refusal(SoundFormat format) {
    return encoder()
        .unmetNeed(format)
        .map(
            need ->
                "sound at %s samples a second cannot be stored in an MP4, which needs %s"
                    .formatted(format.rate(), need));
  }

  /**
   * Starts a file at a row's rate, and at a size that its frames fill once they look like their
   * source.
   */
  public static Mp4Encoder.Writer open(
      RowHeader row, int frames, int quantizer, Appearance left, Size size) {
    Mp4Encoder.Writer file = encoder().open(size, frames, fps(row), quantizer);
    Size square = squared(row.size(), left);
    double zoom = Math.max(1, (double) size.width() / square.width());
    Size scaled =
        new Size((int) Math.round(square.height() * zoom), Math.max(size.width(), square.width()));
    return left.equals(Appearance.PLAIN)
        ? file
        : encoder().correcting(left.curve(), scaled, size, file);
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

  @Override
  public Field.Type type() {
    return Field.Type.FILE;
  }

  @Override
  public boolean takesYuv() {
    return true;
  }

  @Override
  public boolean isForViewing() {
    return true;
  }

  /** It holds only frames that come before their turn, in a format of half the size of RGB. */
  @Override
  public long workingBytes(RowHeader row) {
    return row.rawBytes() / 2;
  }

  @Override
  public Extraction<ResizedFrame> begin(RowHeader row, int quality) {
    Mp4Encoder.Writer file = encoder().open(row.size(), row.frames(), fps(row), quality);
    return new Extraction<>() {
      @Override
      public void add(int slot, ResizedFrame frame) throws VideoException, IOException {
        Optional<RawPicture> yuv = frame.yuv();
        if (yuv.isPresent()) {
          file.put(slot, yuv.get());
        } else {
          file.put(slot, frame.picture());
        }
      }

      @Override
      public CompletionStage<List<Value>> finish() throws VideoException {
        return completedFuture(List.of(row.framesOf(type(), List.of(file.finish()))));
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  @Override
  public void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException, IOException {
    try (Video video = new Mp4Bytes(row.files().get(0)).decode(DecodeOptions.DEFAULTS)) {
      if (video.info().frameCount() != row.header().frames()) {
        throw new VideoException(Reason.DAMAGED, "its MP4 has " + video.info());
      }
      video.read(slots, receiver);
    }
  }

  @Override
  public Row withSoundInPlace(Row row, SoundFormat format) throws VideoException, IOException {
    Optional<Tensor> sound = row.tensor(SoundTensor.NAME);
    if (sound.isEmpty()) {
      return row;
    }
    try (Mp4Sound track = new Mp4Sound(format)) {
      SoundTensor.read(sound.get(), format, track::add);
      RowHeader header = row.header();
      return new Row(
          header,
          header.framesOf(type(), List.of(track.addTo(row.files().get(0), header))),
          row.values().stream().filter(value -> !value.equals(sound.get())).toList());
    }
  }

  @Override
  public void readSound(Row row, SoundFormat format, SampleRange.Receiver receiver)
      throws VideoException, IOException {
    try (Video video = new Mp4Bytes(row.files().get(0)).decode(Mp4Bytes.WITH_SOUND)) {
      Optional<Sound> sound = video.sound();
      if (sound.isPresent()) {
        long samples = Math.round(video.soundTracks().get(0).seconds() * format.rate());
        new SampleRange(format, 0, samples).read(sound.get(), receiver);
      }
    }
  }
}
