package io.framemill.internal.row;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Field;
import io.framemill.spi.Size;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row's key: which frames of which video it holds, and in what shape.
 *
 * @param encoding the name of what stores those frames
 */
public record RowHeader(
    VideoMetadata video,
    RowPosition position,
    int[] frameIndices,
    double[] timestamps,
    double[] modelTimestamps,
    double sampleFps,
    Size size,
    Layout layout,
    Dtype dtype,
    String encoding)
    implements Serializable {
  public String id() {
    return video.videoId() + "#c" + position.clip() + "v" + position.view() + "p" + position.part();
  }

  /** Returns the id of its view's first part, which stands for the whole view. */
  public String viewId() {
    return video.videoId() + "#c" + position.clip() + "v" + position.view() + "p0";
  }

  /** Returns the video's id within a row's. */
  public static String videoOf(String id) {
    return id.substring(0, Math.max(0, id.lastIndexOf('#')));
  }

  RowHeader with(VideoMetadata other) {
    return slice(other, position, 0, frames());
  }

  /** Returns the header of the same frames in another view. */
  public RowHeader inView(int view) {
    return slice(video, position.inView(view), 0, frames());
  }

  /** Cuts a whole clip along time into parts of so many frames, and one for the rest. */
  public List<RowHeader> parts(int most) {
    int parts = (frames() - 1) / most + 1;
    return IntStream.range(0, parts)
        .mapToObj(
            part ->
                slice(
                    video,
                    position.asPart(part, parts),
                    part * most,
                    Math.min(frames(), (part + 1) * most)))
        .toList();
  }

  /** Returns the header of the view that some parts make up. */
  public static RowHeader join(List<RowHeader> parts) {
    RowHeader first = parts.get(0);
    return new RowHeader(
        first.video,
        first.position.asPart(0, 1),
        parts.stream().flatMapToInt(part -> Arrays.stream(part.frameIndices)).toArray(),
        parts.stream().flatMapToDouble(part -> Arrays.stream(part.timestamps)).toArray(),
        parts.stream().flatMapToDouble(part -> Arrays.stream(part.modelTimestamps)).toArray(),
        first.sampleFps,
        first.size,
        first.layout,
        first.dtype,
        first.encoding);
  }

  private RowHeader slice(VideoMetadata about, RowPosition place, int from, int to) {
    return new RowHeader(
        about,
        place,
        Arrays.copyOfRange(frameIndices, from, to),
        Arrays.copyOfRange(timestamps, from, to),
        Arrays.copyOfRange(modelTimestamps, from, to),
        sampleFps,
        size,
        layout,
        dtype,
        encoding);
  }

  public int frames() {
    return frameIndices.length;
  }

  public List<Integer> shape() {
    return layout.shape(frames(), size);
  }

  /** Returns, say, "uint8 THWC 16x224x224x3". */
  public String describeShape() {
    return dtype + " " + layout + " " + shape().stream().map(String::valueOf).collect(joining("x"));
  }

  public int frameBytes() {
    return (int) (3 * size.area() * dtype.bytes());
  }

  public int rawBytes() {
    return Math.multiplyExact(frames(), frameBytes());
  }

  /** Returns the value of this row's frames, given their tensor. */
  public Value framesOf(byte[] pixels) {
    return new Tensor(RowSchema.PIXELS, dtype.toString(), layout.toString(), shape(), pixels);
  }

  /** Returns the value of this row's frames, given a file for each or one for all. */
  public Value framesOf(Field.Type type, List<byte[]> files) {
    return type == Field.Type.FILE
        ? new Value.File(RowSchema.VIDEO, encoding, files.get(0))
        : new Value.Files(RowSchema.IMAGES, encoding, files);
  }
}
