package io.framemill.internal.row;

import io.framemill.spi.Field;
import io.framemill.spi.Region;
import io.framemill.spi.Size;
import io.framemill.spi.Value;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The column that says what {@code --cropBorders} left of a clip's source frames. */
public final class SourceCrop {
  public static final Field FIELD = new Field("source_crop", Field.Type.NUMBERS);

  private SourceCrop() {}

  /** Returns its top, left, height and width. */
  public static Value of(Region picture) {
    return new Value.Numbers(
        FIELD.name(),
        DoubleStream.of(
                picture.top(), picture.left(), picture.size().height(), picture.size().width())
            .boxed()
            .toList());
  }

  /** Returns the size that a row's frames had before the resize, if it has this column. */
  public static Optional<Size> sizeIn(Row row) {
    return row.values().stream()
        .filter(value -> Field.of(value).equals(FIELD))
        .map(value -> ((Value.Numbers) value).numbers())
        .map(crop -> new Size(crop.get(2).intValue(), crop.get(3).intValue()))
        .findAny();
  }
}
