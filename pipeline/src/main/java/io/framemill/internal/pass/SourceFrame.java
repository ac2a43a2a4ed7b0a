package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.VideoException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A decoded frame, and the previews that clips and extractors share of it. */
public final class SourceFrame {
  private final int index;
  private final Map<Measure.Preview<?>, Object> previews;
  private final @Nullable Frame pixels;

  public SourceFrame(int index, Frame pixels) {
    this(index, pixels, new HashMap<>());
  }

  private SourceFrame(int index, @Nullable Frame pixels, Map<Measure.Preview<?>, Object> previews) {
    this.previews = previews;
    this.index = index;
    this.pixels = pixels;
  }

  /** Returns its number in the whole video. */
  int index() {
    return index;
  }

  public Frame pixels() {
    return requireNonNull(pixels, "a frame that was let go");
  }

  @SuppressWarnings("unchecked") // Each value was made by its key.
  <P> P preview(Measure.Preview<P> preview) throws VideoException {
    if (!previews.containsKey(preview)) {
      previews.put(preview, requireNonNull(preview.of(pixels()), "the preview"));
    }
    return (P) requireNonNull(previews.get(preview));
  }

  /** Returns a frame that shares its previews, and has other pixels or none. */
  SourceFrame withPixels(@Nullable Frame other) {
    return new SourceFrame(index, other, previews);
  }
}
