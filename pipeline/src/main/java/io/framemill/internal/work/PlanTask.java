package io.framemill.internal.work;

import io.framemill.internal.Words;
import io.framemill.internal.config.Settings;
import io.framemill.internal.format.Format;
import io.framemill.internal.format.Origin;
import io.framemill.internal.input.Entry;
import io.framemill.internal.tensor.Encoding;
import io.framemill.spi.Clip;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens a video and prices its plan. It hands over the video's fingerprint first.
 *
 * @param stored the fingerprint that an earlier run recorded, if one did
 * @param settled whether that run left nothing to do
 */
public record PlanTask(
    Entry entry, Settings settings, Format format, @Nullable String stored, boolean settled)
    implements Task<String, PlanTask.Planned> {
  private static final long MAX_VIDEO_BYTES = 1L << 40;

  /** Every row repeats its video's text, and holds it in memory several times over. */
  private static final long MAX_TEXT_BYTES = 16 << 20;

  /** A plan that looks at content is priced as a clip of so many candidates at most. */
  private static final int GUESSED_FRAMES = 64;

  // What other work costs, in decoded pixels.
  private static final long COST_OF_A_VIDEO = 2_000_000;
  private static final long COST_OF_A_PICTURE = 20_000;

  /** The estimate is null if the video was settled, and so was not opened. */
  public record Planned(@Nullable Estimate estimate, long bytesRead) implements Serializable {}

  @Override
  public Planned run(Watch watch, Output<String> fingerprints) throws VideoException, IOException {
    Sources sources = new Sources(settings.storage(), watch);
    Source source = sources.of(entry);
    String fingerprint = sources.fingerprint(entry, stored);
    fingerprints.accept(fingerprint);
    if (settled && fingerprint.equals(stored)) {
      return new Planned(null, 0);
    }
    try (Sampling sampling = new Sampling(entry, settings, source, watch)) {
      return new Planned(estimate(sampling), watch.bytesRead());
    }
  }

  private Estimate estimate(Sampling sampling) throws VideoException, IOException {
    List<Clip> clips;
    int[] decoded;
    if (sampling.plan() instanceof Plan.ByContent content) {
      Clip candidates = content.candidates();
      decoded = sampling.framesOf(List.of(candidates));
      clips =
          List.of(
              Clip.of(
                  Arrays.copyOf(
                      candidates.frames(), Math.min(GUESSED_FRAMES, candidates.length()))));
    } else {
      clips = ((Plan.Fixed) sampling.plan()).clips();
      decoded = sampling.framesOf(clips);
    }
    long textBytes = textBytes(sampling.origin());
    long rows = 0;
    long bytes = 0;
    for (Clip clip : clips) {
      ClipLayout layout = sampling.layout(clip, 0, clips.size());
      rows += layout.rows();
      bytes += layout.bytes();
      if (bytes + rows * textBytes > MAX_VIDEO_BYTES) {
        throw new VideoException(
            Reason.TOO_LARGE,
            "its rows would be above the limit of "
                + Words.bytes(MAX_VIDEO_BYTES)
                + " for one video; take fewer or smaller frames");
      }
    }
    long pictures = sampling.video().picturesToDecode(decoded) + decoded.length;
    long cost =
        COST_OF_A_VIDEO
            + pictures * (sampling.seen().size().area() + COST_OF_A_PICTURE)
            + bytes
            + rows * textBytes;
    boolean exact = sampling.plan() instanceof Plan.Fixed && settings.encoding() == Encoding.RAW;
    return new Estimate(
        sampling.digest(),
        clips.size(),
        rows,
        settings.encoding().estimate(bytes) + rows * textBytes,
        exact,
        cost);
  }

  /** Returns the room that text takes in each row. */
  private long textBytes(Origin origin) throws VideoException {
    long own = origin.manifestBytes();
    if (own > MAX_TEXT_BYTES) {
      throw new VideoException(
          Reason.TOO_LARGE,
          "its label, caption and annotations come to "
              + Words.bytes(own)
              + ", above the limit of "
              + Words.bytes(MAX_TEXT_BYTES)
              + " for a row; shorten them, from line "
              + entry.line()
              + " of the input");
    }
    return format.textBytes(origin);
  }
}
