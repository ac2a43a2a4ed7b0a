package io.framemill.internal.settings;

import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Spec;
import org.jspecify.annotations.Nullable;

/**
 * The values of flags that are not given, where those depend on the output.
 *
 * @param sampler values for the sampler of this name
 * @param kernel what takes the place of {@code auto} in a {@code --resize} that names no kernel
 */
public record Defaults(
    DecodeOptions.Hdr hdr,
    boolean squarePixels,
    boolean deinterlace,
    @Nullable Spec sampler,
    String kernel) {
  public static final String AUTO_KERNEL = "auto";

  /** FFmpeg's own default, and a kernel that can leave RGB out. */
  private static final String YUV_KERNEL = "swscale-bicubic";

  /**
   * Tensors are as the models' own loaders give them. What people watch must look like its source.
   */
  public static Defaults of(FrameEncoding encoding) {
    return new Defaults(
        encoding.isForViewing() ? DecodeOptions.Hdr.TONEMAP : DecodeOptions.Hdr.KEEP,
        encoding.isForViewing(),
        encoding.isForViewing(),
        null,
        encoding.takesYuv() ? YUV_KERNEL : AUTO_KERNEL);
  }
}
