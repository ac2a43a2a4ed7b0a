package io.framemill.internal.sample;

import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.video.Fingerprint;
import java.io.Serializable;

/**
 * An order to one worker: decode this share of this video. A long video is cut into several.
 *
 * @param fingerprint that of the video when it was planned
 */
public record Piece(VideoRequest request, Fingerprint fingerprint, Share share)
    implements Serializable {
  /** Returns another piece of the same video. */
  public Piece with(NumberSet units) {
    return new Piece(request, fingerprint, new Share(share.plan(), units));
  }
}
