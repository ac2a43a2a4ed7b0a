package io.framemill.internal.cli;

import io.framemill.internal.clip.ClipSettings;
import io.framemill.internal.format.FrameEncoding;
import io.framemill.internal.format.Mp4Encoding;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Spec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The defaults that depend on the output. What ends as MP4 has to look like its source, and a
 * dataset goes on with the value that it has stored where a default has changed since.
 *
 * @param sampler values for the sampler of this name
 */
record Defaults(DecodeOptions.Hdr hdr, boolean squarePixels, @Nullable Spec sampler) {
  /** Tensors are as the models' own loaders give them. */
  static final Defaults OF_TENSORS = new Defaults(DecodeOptions.Hdr.KEEP, false, null);

  private static final Spec FORMER_SHOTS = Spec.parse("shots detector=adaptive");

  /** Returns whether a dataset with such settings could have been made with other defaults. */
  static boolean haveChangedFor(ClipSettings settings) {
    return settings.encoding() instanceof Mp4Encoding
        || settings.recipe(Map.of()).sampler().spec().name().equals(FORMER_SHOTS.name());
  }

  /** Returns them for an encoding, and the settings of the dataset that is added to, if any. */
  static Defaults of(FrameEncoding encoding, Map<String, String> stored) {
    boolean mp4 = encoding instanceof Mp4Encoding;
    Spec sampler = Spec.parse(stored.getOrDefault("sampler", "none"));
    boolean keepsDetector =
        sampler.name().equals(FORMER_SHOTS.name())
            && sampler.values().entrySet().containsAll(FORMER_SHOTS.values().entrySet());
    return new Defaults(
        mp4 && !"keep".equals(stored.get("hdr"))
            ? DecodeOptions.Hdr.TONEMAP
            : DecodeOptions.Hdr.KEEP,
        mp4 && !"false".equals(stored.get("squarePixels")),
        keepsDetector ? FORMER_SHOTS : null);
  }
}
