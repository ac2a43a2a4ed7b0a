package io.framemill.internal.format;

import io.framemill.spi.Tensor;
import java.io.Serializable;
import java.util.List;

/**
 * One view of one clip, or one part of that.
 *
 * @param pixels the tensor if the encoding is raw, else empty
 * @param files an image for each frame, or one MP4 of them all; none if the encoding is raw
 */
public record Row(
    RowHeader header,
    FrameEncoding encoding,
    byte[] pixels,
    List<byte[]> files,
    List<Tensor> tensors)
    implements Serializable {

  public static Row raw(RowHeader header, byte[] pixels, List<Tensor> tensors) {
    return new Row(header, new RawEncoding(), pixels, List.of(), tensors);
  }

  /** Returns the same frames, with other words about their video. */
  public Row with(VideoMetadata video) {
    return new Row(header.with(video), encoding, pixels, files, tensors);
  }

  /** Returns the same row, once it is known how many clips its video has. */
  public Row withClipCount(int clips) {
    return new Row(header.withClipCount(clips), encoding, pixels, files, tensors);
  }

  public boolean isRaw() {
    return encoding instanceof RawEncoding;
  }

  public boolean isMp4() {
    return encoding instanceof Mp4Encoding;
  }

  /** Returns about how much room it takes. */
  public long bytes() {
    return pixels.length
        + files.stream().mapToLong(file -> file.length).sum()
        + tensors.stream().mapToLong(tensor -> tensor.data().length).sum()
        + header.video().manifestBytes()
        + 24L * header.frames()
        + 512;
  }
}
