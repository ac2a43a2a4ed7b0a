package io.framemill.spi;

import java.io.Serializable;

/**
 * What a player would still do to a video's frames, as they are handed out, before it shows them.
 *
 * @param curve how their values stand for light
 * @param pixelAspect an upright pixel's width over its height
 */
public record Appearance(Curve curve, double pixelAspect) implements Serializable {
  /** That of frames which look right as they are. */
  public static final Appearance PLAIN = new Appearance(Curve.SDR, 1);

  /** A transfer curve. */
  public enum Curve {
    /** Any of standard range. */
    SDR,
    /** HDR10's and Dolby Vision's. */
    PQ,
    /** That of broadcasts and phones. */
    HLG
  }
}
