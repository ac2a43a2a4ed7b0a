package io.framemill.plugins.container;

import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;

/** The verdicts that several steps of decoding can come to. */
public final class Faults {
  private static final String SALVAGE =
      "; fetch it again, or pass --onDamage=salvage to use the frames that do decode";

  private Faults() {}

  public static VideoException noVideo() {
    return new VideoException(
        Reason.NO_VIDEO, "it has no video track with frames in it; take it off the list");
  }

  public static VideoException damaged(String sign) {
    return new VideoException(Reason.DAMAGED, sign + SALVAGE);
  }

  public static VideoException truncated(String sign) {
    return new VideoException(Reason.TRUNCATED, sign + SALVAGE);
  }
}
