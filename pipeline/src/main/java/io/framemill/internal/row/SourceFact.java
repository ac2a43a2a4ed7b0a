package io.framemill.internal.row;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A number that rules can name, and that is known of a video before any of it is decoded. */
public enum SourceFact {
  SOURCE_HEIGHT,
  SOURCE_WIDTH,
  SOURCE_SHORT_SIDE,
  SOURCE_FPS,
  SOURCE_FRAMES;

  public static final Set<String> NAMES =
      Arrays.stream(values()).map(SourceFact::key).collect(toSet());

  private String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns all of them, by name. */
  public static Map<String, Double> of(VideoMetadata video) {
    return Arrays.stream(values()).collect(toMap(SourceFact::key, fact -> fact.in(video)));
  }

  private double in(VideoMetadata video) {
    return switch (this) {
      case SOURCE_HEIGHT -> video.size().height();
      case SOURCE_WIDTH -> video.size().width();
      case SOURCE_SHORT_SIDE -> Math.min(video.size().height(), video.size().width());
      case SOURCE_FPS -> video.fps();
      case SOURCE_FRAMES -> (double) video.frames();
    };
  }
}
