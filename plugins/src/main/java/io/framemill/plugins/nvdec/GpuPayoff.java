package io.framemill.plugins.nvdec;

import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.plugins.ffmpeg.Stretch;
import io.framemill.plugins.ffmpeg.VideoIndex;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Works out whether a read repays the GPU's overhead. The prices are rough ones for H.264 on a
 * server's core, and decide only where a video is decoded, never what it gives.
 */
final class GpuPayoff {
  private static final double CPU_SECONDS_A_PIXEL = 2e-9;
  private static final double CPU_SECONDS_A_BYTE = 150e-9;

  // What the driver takes of a core.
  private static final double GPU_SECONDS_A_PICTURE = 200e-6;
  private static final double GPU_SECONDS_A_FETCHED_PIXEL = 1.2e-9;

  /** For the latest setups without a decoder: what one would have saved so far. */
  private final Map<DecoderSetup, Double> missedSavings = new LinkedHashMap<>();

  private final int remembered;

  /** Takes the number of decoders that are kept. A setup that is rarer would lose its own. */
  GpuPayoff(int remembered) {
    this.remembered = remembered;
  }

  /** Returns the core-seconds that a decoder which is ready on the GPU saves; they may be none. */
  static double saving(VideoIndex index, int[] frames) {
    long area = index.display().stored().area();
    double saved = -GPU_SECONDS_A_FETCHED_PIXEL * area * frames.length;
    for (Stretch stretch : index.stretches(frames)) {
      saved +=
          stretch.length() * (CPU_SECONDS_A_PIXEL * area - GPU_SECONDS_A_PICTURE)
              + CPU_SECONDS_A_BYTE
                  * index.packets().bytes(stretch.firstPacket(), stretch.lastPacket());
    }
    return saved;
  }

  /**
   * Returns whether a read repays a new decoder, together with the earlier ones of its setup that
   * did not. So a rare setup never costs one, and a common one soon gets one.
   *
   * @param queued the decoders that the driver has to make first
   */
  synchronized boolean repaysNewDecoder(DecoderSetup setup, double saving, int queued) {
    Double before = missedSavings.remove(setup);
    double total = saving + (before == null ? 0 : before);
    if (total >= KeptDecoders.TIME_TO_MAKE_ONE.toMillis() / 1e3 * (1 + queued)) {
      return true;
    }
    missedSavings.put(setup, total);
    if (missedSavings.size() > remembered) {
      missedSavings.remove(missedSavings.keySet().iterator().next());
    }
    return false;
  }
}
