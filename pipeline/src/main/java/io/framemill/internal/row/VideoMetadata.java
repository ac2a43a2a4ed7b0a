package io.framemill.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.spi.Size;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every row of one video repeats. */
public record VideoMetadata(
    String videoId,
    String source,
    long frames,
    double fps,
    Size size,
    @Nullable String label,
    @Nullable Long labelIndex,
    @Nullable String caption,
    List<String> annotations)
    implements Serializable {

  public VideoMetadata withCaption(String other) {
    return new VideoMetadata(
        videoId, source, frames, fps, size, label, labelIndex, other, annotations);
  }

  /** Returns the size of the text that the manifest gave. */
  public long manifestBytes() {
    return manifestBytes(label, caption, annotations);
  }

  public static long manifestBytes(
      @Nullable String label, @Nullable String caption, List<String> annotations) {
    return bytesOf(label)
        + bytesOf(caption)
        + annotations.stream().mapToLong(VideoMetadata::bytesOf).sum();
  }

  public static long bytesOf(@Nullable String text) {
    return text == null ? 0 : text.getBytes(UTF_8).length;
  }
}
