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
  private static final class Previews {
    private final Map<Measure.Preview<?>, Object> made = new HashMap<>();
    private final Map<Region, Previews> ofParts = new HashMap<>();
    private boolean hasAllOfJudges;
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

  /** Returns a part of it, or for null, itself. */
  SourceFrame cropped(@Nullable Region part) throws VideoException {
    if (part == null) {
      return this;
    }
    if (!parts.containsKey(part)) {
      parts.put(
          part,
          new SourceFrame(
              index,
              pixels == null ? null : pixels.cropped(part),
              previews.ofParts.computeIfAbsent(part, any -> new Previews())));
    }
    return requireNonNull(parts.get(part));
  }

  /** Notes that the rules' extractors need its pixels no more. */
  void markPreviewed() {
    previews.hasAllOfJudges = true;
  }

  boolean isPreviewed(@Nullable Region part) {
    Previews found = part == null ? previews : previews.ofParts.get(part);
    return found != null && found.hasAllOfJudges;
  }
}
