package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.Region;
import io.framemill.spi.VideoException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A decoded frame, and the previews that clips and extractors share of it. */
public final class SourceFrame {
  /** The previews of a frame, and those of its parts. */
  private record Previews(Map<Measure.Preview<?>, Object> made, Map<Region, Previews> ofParts) {
    Previews() {
      this(new HashMap<>(), new HashMap<>());
    }
  }

  private final int index;
  private final Previews previews;
  private final @Nullable Frame pixels;

  /** Clips share a scaling only if they are given the same object. */
  private final Map<Region, SourceFrame> parts = new HashMap<>();

  public SourceFrame(int index, Frame pixels) {
    this(index, pixels, new Previews());
  }

  private SourceFrame(int index, @Nullable Frame pixels, Previews previews) {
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
    if (!previews.made.containsKey(preview)) {
      previews.made.put(preview, requireNonNull(preview.of(pixels()), "the preview"));
    }
    return (P) requireNonNull(previews.made.get(preview));
  }

  /** Returns a frame that shares its previews, and has other pixels or none. */
  SourceFrame withPixels(@Nullable Frame other) {
    return new SourceFrame(index, other, previews);
  }

  SourceFrame cropped(Region part) throws VideoException {
    if (!parts.containsKey(part)) {
      parts.put(
          part,
          new SourceFrame(
              index,
              pixels().cropped(part),
              previews.ofParts.computeIfAbsent(part, any -> new Previews())));
    }
    return requireNonNull(parts.get(part));
  }
}
