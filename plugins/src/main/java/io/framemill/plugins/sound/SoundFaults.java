package io.framemill.plugins.sound;

import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Locale;

/** What users are told of sound that cannot be had. */
final class SoundFaults {
  private static final String SALVAGE =
      "; fetch it again, or pass --onDamage=salvage to get silence there";

  private SoundFaults() {}

  static VideoException damaged(double time) {
    return new VideoException(Reason.DAMAGED, "its sound is damaged at " + spelled(time) + SALVAGE);
  }

  static VideoException cutOff(double time) {
    return new VideoException(
        Reason.TRUNCATED, "its sound is cut off at " + spelled(time) + SALVAGE);
  }

  static VideoException runsBack(double time) {
    return new VideoException(
        Reason.DAMAGED,
        "the clock of its sound goes back after "
            + spelled(time)
            + ", where that of its frames does not; fetch it again, or pass --onDamage=salvage to"
            + " keep the later sound");
  }

  static String salvaged(double time) {
    return "some of its sound was lost and is silent, first at " + spelled(time);
  }

  private static String spelled(double time) {
    return String.format(Locale.ROOT, "%.2f s", Math.max(0, time));
  }
}
