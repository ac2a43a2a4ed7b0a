package io.framemill.internal.flags;

import io.framemill.internal.encoding.Mp4Encoding;
import picocli.CommandLine.Option;

/** The flag of the commands that encode MP4. */
public final class Mp4Flags {
  // OpenH264 takes no others.
  private static final int FINEST = 12;
  private static final int COARSEST = 51;

  @Option(
      names = "--mp4Quantizer",
      paramLabel = "N",
      description = "From 12, the best and largest, to 51.")
  public long quantizer = Mp4Encoding.DEFAULT_QUANTIZER;

  public int quantizer() {
    return Flags.within("--mp4Quantizer", quantizer, FINEST, COARSEST).intValue();
  }
}
