package io.framemill.plugins.sound;

import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Locale;

/** A stretch of sound that cannot be had, between two times. */
record Loss(Kind kind, double from, double to) {
  /** What befell it. */
  enum Kind {
    /** Its packets do not decode. */
    DAMAGED,
    /** The file ends before it. */
    CUT_OFF,
    /** The track's clock goes back where the video's does not, so two sounds claim its time. */
    DOUBLED
  }

  static Loss cutOffAt(double time) {
    return new Loss(Kind.CUT_OFF, time, Double.POSITIVE_INFINITY);
  }

  boolean overlaps(double start, double end) {
    return from < end && start < to;
  }

  VideoException verdict() {
    return new VideoException(
        kind == Kind.CUT_OFF ? Reason.TRUNCATED : Reason.DAMAGED,
        finding()
            + "; fetch it again, or pass --onDamage=salvage to "
            + (kind == Kind.DOUBLED ? "take the later sound" : "get silence there"));
  }

  String warning() {
    return finding()
        + (kind == Kind.DOUBLED ? "; the later sound was taken" : ", and is silent there");
  }

  private String finding() {
    String what =
        switch (kind) {
          case DAMAGED -> "its sound is damaged at";
          case CUT_OFF -> "its sound is cut off at";
          case DOUBLED -> "the clock of its sound goes back to";
        };
    return String.format(Locale.ROOT, "%s %.2f s", what, Math.max(0, from));
  }
}
