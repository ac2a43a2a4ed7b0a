package io.framemill.internal.annotate;

import io.framemill.internal.columns.FramesHash;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Decodes the parts of one view, once for all who want to see it. */
final class StoredView {
  private final TensorFormat tensor;
  private final List<Attempt> attempts;
  private final FramesHash hash = new FramesHash();
  private int framesSoFar;

  StoredView(TensorFormat tensor, List<Attempt> attempts) {
    this.tensor = tensor;
    this.attempts = attempts;
  }

  List<Attempt> attempts() {
    return attempts;
  }

  void add(Row part) {
    hash.add(part);
    int before = framesSoFar;
    framesSoFar += part.header().frames();
    attempts.forEach(attempt -> attempt.step(work -> work.take(part)));
    int[] wanted =
        IntStream.range(0, part.header().frames())
            .filter(slot -> attempts.stream().anyMatch(attempt -> attempt.wants(before + slot)))
            .toArray();
    try {
      if (wanted.length > 0) {
        FrameEncoding.of(part.header())
            .pictures(
                part,
                wanted,
                tensor,
                (slot, frame) -> show(before + slot, new SourceFrame(before + slot, frame)));
      }
    } catch (VideoException | IOException e) {
      attempts.forEach(
          attempt ->
              attempt.fail(
                  new VideoException(
                      Reason.DAMAGED, "its stored frames do not decode: " + e.getMessage())));
    }
  }

  private void show(int slot, SourceFrame frame) {
    attempts.stream()
        .filter(attempt -> attempt.wants(slot))
        .forEach(attempt -> attempt.step(work -> work.show(slot, frame)));
  }

  /** Ends the view, and returns the attempts, which are yet to be asked for their answers. */
  List<Attempt> finish() {
    attempts.forEach(attempt -> attempt.finish(hash.toString()));
    return attempts;
  }
}
