package io.framemill.internal.row;

import io.framemill.spi.Field;
import io.framemill.spi.Region;
import io.framemill.spi.Value;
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
}
