package io.framemill.internal.copies;

import io.framemill.spi.Region;
import io.framemill.spi.Size;
import io.framemill.spi.Span;

/** Where a clip's picture lies in its stored frames, whatever the resize has cropped or padded. */
record Framing(Side down, Side across) {
  /**
   * A crop to the nearest of the usual shapes leaves this share of each side of any source,
   * stretched or not. Most logos and subtitles lie outside.
   */
  private static final double MIDDLE = 0.76;

  /**
   * Places along one side, in stored pixels.
   *
   * @param inside what lies between any bars
   * @param source the whole source frame, which may reach beyond what is stored
   */
  record Side(int stored, Span inside, Span source) {
    private int start() {
      return inside.from() > 0 ? inside.from() : source.from();
    }

    private int end() {
      return inside.to() < stored ? inside.to() : source.to();
    }

    Spectrum.Stretch all() {
      return new Spectrum.Stretch((double) inside.from() / stored, (double) inside.to() / stored);
    }

    Spectrum.Stretch middle() {
      double margin = (end() - start()) * (1 - MIDDLE) / 2;
      double from = Math.max(inside.from(), start() + margin);
      double to = Math.min(inside.to(), end() - margin);
      return 2 * (to - from) > inside.to() - inside.from()
          ? new Spectrum.Stretch(from / stored, to / stored)
          : all();
    }

    private double shareOfSource() {
      return (double) (end() - start()) / (source.to() - source.from());
    }
  }

  static Framing of(Size stored, Region inside, Region source) {
    return new Framing(
        new Side(
            stored.height(),
            new Span(inside.top(), inside.bottom()),
            new Span(source.top(), source.bottom())),
        new Side(
            stored.width(),
            new Span(inside.left(), inside.right()),
            new Span(source.left(), source.right())));
  }

  /** Returns the share of the source frame that is no bar. */
  double shareOfSource() {
    return down.shareOfSource() * across.shareOfSource();
  }
}
