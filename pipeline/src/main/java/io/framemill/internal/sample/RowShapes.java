package io.framemill.internal.sample;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Words;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.Clip;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Works out the rows that a video's clips become: their sizes, times and parts, but no pixel. */
public final class RowShapes {
  /** A row of one frame may be larger than was asked for, but has to fit in memory. */
  private static final long MAX_SOUND_OF_A_FRAME = 128 << 20;

  private final SampledVideo sampled;
  private final ClipSettings settings;

  public RowShapes(SampledVideo sampled, ClipSettings settings) {
    this.sampled = sampled;
    this.settings = settings;
  }

  /** Returns what the resizer plans for a clip, and holds it to a size that can be stored. */
  public Resize resize(VideoInfo video, Clip clip) throws VideoException, IOException {
    Resize resize = sampled.recipe().resize(video, clip);
    Optional<String> refusal = settings.encoding().refusal(resize.output());
    if (refusal.isPresent()) {
      throw new VideoException(Reason.BAD_GEOMETRY, refusal.get());
    }
    return resize;
  }

  /** Returns the header of one clip of {@code count}, in its first view and in one part. */
  public RowHeader header(Clip clip, Resize resize, int number, int count) {
    int[] frames = Arrays.stream(clip.frames()).map(frame -> sampled.offset() + frame).toArray();
    double[] times = Arrays.stream(frames).mapToDouble(sampled.video().info()::timestamp).toArray();
    DoubleSummaryStatistics span = Arrays.stream(times).summaryStatistics();
    double meanRate =
        span.getMax() > span.getMin() ? (times.length - 1) / (span.getMax() - span.getMin()) : 0;
    TensorFormat tensor = sampled.recipe().tensor();
    return new RowHeader(
        sampled.metadata(),
        new RowPosition(number, count, 0, resize.views().size(), 0, 1),
        frames,
        times,
        clip.modelTimestamps().orElse(times),
        clip.sampleFps().orElse(meanRate),
        resize.output(),
        tensor.layout(),
        tensor.dtype(),
        settings.encoding().name());
  }

  public ClipSpan span(Clip clip) {
    return ClipSpan.of(
        clip,
        sampled.info(),
        sampled.video().info().timestamp(sampled.offset()),
        requireNonNullElse(sampled.request().end(), Double.POSITIVE_INFINITY));
  }

  /** Cuts a clip into the parts that {@code --maxRecordMiB} allows, of a frame at least. */
  public List<Part> parts(Clip clip, RowHeader whole) throws VideoException {
    long record = settings.maxRecordBytes();
    // Masks stay as large as they are, however small the frames become.
    long raw = sampled.masks().isPresent() ? record : settings.encoding().maxRawBytes(record);
    int most = (int) Math.min(whole.frames(), Math.max(1, raw / whole.frameBytes()));
    Optional<SoundFormat> format =
        settings.storedSound().filter(any -> sampled.sound().isPresent());
    if (format.isEmpty()) {
      return whole.parts(most).stream().map(part -> new Part(part, Optional.empty())).toList();
    }
    ClipSpan span = span(clip);
    ToDoubleFunction<List<Part>> fullest =
        parts ->
            parts.stream()
                .mapToDouble(
                    part ->
                        (double) part.header().rawBytes() / raw
                            + (double) part.soundBytes() / record)
                .max()
                .orElseThrow();
    // Parts have equally many frames. One long still must not make all of them a single frame.
    double oneFrame = fullest.applyAsDouble(withSound(whole.parts(1), span, format.get()));
    double allowed = oneFrame > 1 ? oneFrame + 1 : 1;
    while (true) {
      List<Part> parts = withSound(whole.parts(most), span, format.get());
      double excess = fullest.applyAsDouble(parts) / allowed;
      if (excess <= 1) {
        return checked(parts);
      }
      most = Math.max(1, Math.min(most - 1, (int) (most / excess)));
    }
  }

  private static List<Part> withSound(List<RowHeader> headers, ClipSpan span, SoundFormat format) {
    List<Part> parts = new ArrayList<>();
    int slot = 0;
    for (RowHeader header : headers) {
      parts.add(new Part(header, Optional.of(span.samples(format, slot, slot + header.frames()))));
      slot += header.frames();
    }
    return parts;
  }

  private List<Part> checked(List<Part> parts) throws VideoException {
    long largest = parts.stream().mapToLong(Part::soundBytes).max().orElseThrow();
    if (largest > Math.max(settings.maxRecordBytes(), MAX_SOUND_OF_A_FRAME)) {
      throw new VideoException(
          Reason.TOO_LARGE,
          "the sound between two of its clip's frames takes %s, which is too much for a row; take more frames, or lower the rate of --audio"
              .formatted(Words.bytes(largest)));
    }
    return parts;
  }

  /** Returns what an export has to do to resized frames, if they are stored flat or squashed. */
  public Optional<Appearance> appearance(VideoInfo video, Resize resize) {
    Appearance left = video.appearance();
    if (left.equals(Appearance.PLAIN) || settings.encoding().isForViewing()) {
      return Optional.empty();
    }
    // A resize that stretches frames to a shape of its own would do that to square pixels too.
    Size source = video.size();
    Size scaled = resize.scaled();
    double stretch = (double) scaled.width() * source.height() / scaled.height() / source.width();
    boolean keepsShape = Math.abs(Math.log(stretch)) < Math.abs(Math.log(left.pixelAspect())) / 2;
    return Optional.of(new Appearance(left.curve(), keepsShape ? left.pixelAspect() / stretch : 1));
  }
}
