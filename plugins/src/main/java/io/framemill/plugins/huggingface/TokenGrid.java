package io.framemill.plugins.huggingface;

import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Limits;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * Sizes of whole tokens, as Qwen's processors choose them and GLM's and VideoLLaMA 3's do too.
 *
 * @param side that of a token
 * @param patchFrames the frames in a token
 * @param cap the most tokens, where a second bound applies
 */
record TokenGrid(int side, int patchFrames, int minPixels, int maxPixels, Optional<Integer> cap) {
  static TokenGrid of(Arguments settings) {
    return new TokenGrid(
        (int)
            Math.min(
                Integer.MAX_VALUE,
                (long) settings.get(Settings.PATCH_SIZE) * settings.get(Settings.MERGE_SIZE)),
        settings.get(Settings.TEMPORAL_PATCH_SIZE),
        settings.get(Settings.MIN_PIXELS),
        settings.get(Settings.MAX_PIXELS),
        settings.find(Settings.MAX_VIDEO_TOKENS).filter(any -> settings.get(Settings.CAP_PIXELS)));
  }

  /** The bounds are on each frame, and the cap on the clip, which may have nine tenths of it. */
  Size forFrame(Size source, int frames) throws VideoException {
    double most =
        cap.map(
                tokens ->
                    capped(
                        maxPixels,
                        Math.floor(Math.floor(pixelsOf(tokens) * 0.9) * patchFrames / frames)))
            .orElse((double) maxPixels);
    return within(source, 1, 1, most);
  }

  /** The lower bound is on each frame, and the upper one on the clip. */
  Size forShare(Size source, int frames) throws VideoException {
    return within(source, 1, 1, Math.floor((double) maxPixels / frames));
  }

  /** The bounds are on the clip, and the cap on each frame. */
  Size forClip(Size source, int length) throws VideoException {
    // The processors take no single image, which is sized as the patch that it fills.
    int frames = Math.max(patchFrames, length);
    double most =
        cap.map(
                tokens ->
                    frames * capped(pixelsOf(tokens), Math.floor((double) maxPixels / frames)))
            .orElse((double) maxPixels);
    double grow = Math.max(1, (double) side / Math.min(source.height(), source.width()));
    Size atLeastAToken =
        Limits.checkSize((long) (source.height() * grow), (long) (source.width() * grow));
    return within(
        atLeastAToken, frames, Math.rint((double) frames / patchFrames) * patchFrames, most);
  }

  private double pixelsOf(int tokens) {
    return (double) tokens * side * side;
  }

  private double capped(double area, double share) {
    return Math.max(Math.min(area, share), Math.floor(minPixels * 1.05));
  }

  /** Rounds the sides to tokens, and scales them first if the pixels would be out of bounds. */
  private Size within(Size source, int frames, double roundedFrames, double most)
      throws VideoException {
    Geometry.checkSideRatio(source);
    double pixels = (double) frames * source.area();
    DoubleUnaryOperator tokens = length -> Math.rint(length / side);
    double rounded =
        roundedFrames
            * tokens.applyAsDouble(source.height())
            * tokens.applyAsDouble(source.width())
            * pixelsOf(1);
    if (rounded > most) {
      double shrink = Math.sqrt(pixels / most);
      tokens = length -> Math.max(1, Math.floor(length / shrink / side));
    } else if (rounded < minPixels) {
      double grow = Math.sqrt(minPixels / pixels);
      tokens = length -> Math.ceil(length * grow / side);
    }
    return Geometry.inSteps(source, side, tokens);
  }
}
