package io.framemill.internal.encoding;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Services;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Extraction;
import io.framemill.spi.Field;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import java.util.SortedMap;

/**
 * How a row stores its frames and its sound. To add one, implement this and annotate it with
 * {@code @AutoService}.
 */
public interface FrameEncoding extends Serializable {
  SortedMap<String, FrameEncoding> BY_NAME =
      Services.byName(FrameEncoding.class, FrameEncoding::name);

  /** Returns its value of {@code --encoding}. */
  String name();

  /** Returns the type of the value that it makes. */
  Field.Type type();

  /** Starts on a row. The answer is its frames' one value, and is there at once. */
  Extraction<ResizedFrame> begin(RowHeader row, int quality);

  /** Returns the answer of what {@link #begin} started. */
  static Value framesOf(Extraction<ResizedFrame> full) throws VideoException, IOException {
    return full.finish().toCompletableFuture().join().get(0);
  }

  /** Returns the encoding of a stored row. */
  static FrameEncoding of(RowHeader row) {
    return requireNonNull(BY_NAME.get(row.encoding()));
  }

  /** Returns whether people watch what it stores, which must then look like its source. */
  default boolean isForViewing() {
    return false;
  }

  /** Returns whether it asks frames for {@link ResizedFrame#yuv}. */
  default boolean takesYuv() {
    return false;
  }

  /** Returns the most memory that a row takes while it is being made. */
  default long workingBytes(RowHeader row) {
    return row.rawBytes();
  }

  /** Hands over some frames of a row in this encoding, by their rising slots, as 8-bit RGB. */
  void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException, IOException;

  /** Returns a new row as it is stored. Its sound comes as a tensor, and by default stays one. */
  default Row withSoundInPlace(Row row, SoundFormat format) throws VideoException, IOException {
    return row;
  }

  /** Hands over the sound of a row in this encoding, if it has any. */
  default void readSound(Row row, SoundFormat format, SampleRange.Receiver receiver)
      throws VideoException, IOException {
    Optional<Tensor> sound = row.tensor(SoundTensor.NAME);
    if (sound.isPresent()) {
      SoundTensor.read(sound.get(), format, receiver);
    }
  }

  /** Returns about how large a tensor of sound becomes. */
  default long estimateSound(long rawBytes) {
    return rawBytes;
  }

  /** Returns about how large raw frames of ordinary footage become. */
  long estimate(long rawBytes);

  /** Returns the flag that sets {@code quality}, if that changes what it stores. */
  default Optional<String> qualityFlag() {
    return Optional.empty();
  }

  /**
   * Returns how large a row's frames may be before they are encoded, given {@code --maxRecordMiB}.
   */
  default long maxRawBytes(long maxRecordBytes) {
    return maxRecordBytes;
  }

  /** Returns why it cannot store frames of some size, and the way out, if it cannot. */
  default Optional<String> refusal(Size size) {
    return Optional.empty();
  }

  /** The same, for sound. */
  default Optional<String> refusal(SoundFormat format) {
    return Optional.empty();
  }
}
