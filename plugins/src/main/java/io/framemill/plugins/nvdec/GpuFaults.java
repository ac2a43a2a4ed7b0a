package io.framemill.plugins.nvdec;

import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;

/** Why a GPU passes a video on. None is a verdict on the file; {@code IO} means "not now". */
final class GpuFaults {
  private static final String USE_CPU = "; add ffmpeg to --decoder";

  private GpuFaults() {}

  static DeclinedException inexact(String cause) {
    return new DeclinedException(
        Reason.UNSUPPORTED_CODEC, "the GPU would not be exact: " + cause + USE_CPU);
  }

  static DeclinedException lacks(StreamKind kind) {
    return new DeclinedException(
        Reason.UNSUPPORTED_CODEC, "this GPU has no decoder for " + kind + USE_CPU);
  }

  static DeclinedException salvaged() {
    return new DeclinedException(Reason.DAMAGED, "only the CPU salvages damaged video" + USE_CPU);
  }

  static DeclinedException damaged() {
    return new DeclinedException(
        Reason.DAMAGED, "the GPU found a damaged picture, and only the CPU judges those" + USE_CPU);
  }

  static DeclinedException outOfMemory() {
    return new DeclinedException(
        Reason.IO,
        "the GPU has no memory free; lower nvdec's sessions, or add ffmpeg to --decoder");
  }

  static DeclinedException failed(String sign) {
    return new DeclinedException(Reason.IO, "the GPU failed (" + sign + ")" + USE_CPU);
  }

  static VideoException stopped(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new VideoException(Reason.TIMEOUT, "it was stopped while it waited for a GPU", cause);
  }

  static DeclinedException cheaperOnCpu(String cause) {
    return new DeclinedException(Reason.IO, "the CPU was cheaper, as " + cause);
  }
}
