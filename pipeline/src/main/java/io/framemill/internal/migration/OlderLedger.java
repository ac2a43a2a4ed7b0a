package io.framemill.internal.migration;

import io.framemill.internal.history.LedgerLine;

/** What the ledgers of older releases say only in prose. */
public final class OlderLedger {
  private OlderLedger() {}

  /** Returns whether a video's frames are stored flat or squashed, with no record of how. */
  public static boolean lacksAppearance(LedgerLine video) {
    return video.appearance() == null
        && video.clips() > 0
        && video.warnings().stream()
            .anyMatch(
                warning ->
                    warning.endsWith("see --hdr=tonemap")
                        || warning.endsWith("see --squarePixels"));
  }
}
