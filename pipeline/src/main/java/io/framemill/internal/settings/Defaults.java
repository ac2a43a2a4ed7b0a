package io.framemill.internal.settings;

import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Spec;
import org.jspecify.annotations.Nullable;

/**
 * The values of flags that are not given, where those depend on the output.
 *
 * @param sampler values for the sampler of this name
 */
public record Defaults(DecodeOptions.Hdr hdr, boolean squarePixels, @Nullable Spec sampler) {
  /**
   * Tensors are as the models' own loaders give them. What people watch must look like its source.
   */
  public static Defaults of(FrameEncoding encoding) {
    return new Defaults(
        encoding.isForViewing() ? DecodeOptions.Hdr.TONEMAP : DecodeOptions.Hdr.KEEP,
        encoding.isForViewing(),
        null);
  }
}
