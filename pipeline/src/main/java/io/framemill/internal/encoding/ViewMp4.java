package io.framemill.internal.encoding;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Appearance;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one MP4 of a stored view, in whichever encoding and however many parts that is. */
public final class ViewMp4 implements AutoCloseable {
  private final TensorFormat tensor;
  private final Optional<SoundFormat> soundFormat;
  private final int quantizer;
  private final Appearance left;
  private final Size size;
  private final List<RowHeader> parts = new ArrayList<>();
  private byte @Nullable [] asStored;
  private Mp4Encoder.@Nullable Writer joined;
  private @Nullable Mp4Sound sound;

  /**
   * Starts on a view. One that is stored as one MP4 stays as it is.
   *
   * @param left what is to be done to its frames, so that they look like their source
   */
  public ViewMp4(
      TensorFormat tensor,
      Optional<SoundFormat> soundFormat,
      int quantizer,
      Appearance left,
      Size size) {
    this.tensor = tensor;
    this.soundFormat = soundFormat;
    this.quantizer = quantizer;
    this.left = left;
    this.size = size;
  }

  /** Takes the next part. */
  public void add(Row part) throws VideoException, IOException {
    RowHeader header = part.header();
    FrameEncoding encoding = FrameEncoding.of(header);
    int before = parts.stream().mapToInt(RowHeader::frames).sum();
    parts.add(header);
    if (encoding instanceof Mp4Encoding && header.position().parts() == 1) {
      asStored = part.files().get(0);
      return;
    }
    if (joined == null) {
      Optional<String> refusal = new Mp4Encoding().refusal(size);
      if (refusal.isPresent()) {
        throw new VideoException(Reason.BAD_GEOMETRY, refusal.get());
      }
      joined =
          Mp4Encoding.open(
              header, header.frames() * header.position().parts(), quantizer, left, size);
    }
    Mp4Encoder.Writer file = joined;
    encoding.pictures(
        part,
        IntStream.range(0, header.frames()).toArray(),
        tensor,
        (slot, frame) -> file.put(before + slot, frame.rgb()));
    if (soundFormat.isPresent()) {
      sound = sound == null ? new Mp4Sound(soundFormat.get()) : sound;
      encoding.readSound(part, soundFormat.get(), sound::add);
    }
  }

  /** Returns the header of the parts so far, as one. */
  public RowHeader header() {
    return RowHeader.join(parts);
  }

  public byte[] finish() throws VideoException, IOException {
    if (asStored != null) {
      return asStored;
    }
    byte[] mute = requireNonNull(joined).finish();
    return sound == null ? mute : sound.addTo(mute, header());
  }

  @Override
  public void close() {
    if (joined != null) {
      joined.close();
      joined = null;
    }
    if (sound != null) {
      sound.close();
      sound = null;
    }
  }
}
