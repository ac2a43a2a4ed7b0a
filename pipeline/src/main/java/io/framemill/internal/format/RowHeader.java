package io.framemill.internal.format;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Size;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A row without its pixels.
 *
 * @param measures those of its whole clip that {@code --measure} names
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
    SortedMap<String, Double> measures)
    implements Serializable {

  public String id() {
    return video.videoId() + "#c" + position.clip() + "v" + position.view() + "p" + position.part();
  }

  RowHeader with(VideoMetadata other) {
    return with(other, position, measures);
  }

  private RowHeader with(VideoMetadata about, RowPosition place, SortedMap<String, Double> values) {
    return new RowHeader(
        about,
        place,
        frameIndices,
        timestamps,
        modelTimestamps,
        sampleFps,
        size,
        layout,
        dtype,
        values);
  }

  public RowHeader withMeasures(Map<String, Double> values) {
    return with(video, position, new TreeMap<>(values));
  }

  RowHeader withClipCount(int clips) {
    RowPosition counted =
        new RowPosition(
            position.clip(),
            clips,
            position.view(),
            position.views(),
            position.part(),
            position.parts());
    return with(video, counted, measures);
  }

  /** Returns the header of the same frames in another view. */
  public RowHeader inView(int view) {
    RowPosition moved =
        new RowPosition(
            position.clip(),
            position.clips(),
            view,
            position.views(),
            position.part(),
            position.parts());
    return with(video, moved, measures);
  }

  /** Cuts a whole clip along time into parts of at most so many bytes, but of a frame at least. */
  public List<RowHeader> parts(long maxBytes) {
    int most = (int) Math.min(frames(), Math.max(1, maxBytes / frameBytes()));
    if (most == frames()) {
      return List.of(this);
    }
    int parts = (frames() - 1) / most + 1;
    return IntStream.range(0, parts)
        .mapToObj(
            part -> {
              int from = part * most;
              int to = Math.min(frames(), from + most);
              return new RowHeader(
                  video,
                  new RowPosition(
                      position.clip(),
                      position.clips(),
                      position.view(),
                      position.views(),
                      part,
                      parts),
                  Arrays.copyOfRange(frameIndices, from, to),
                  Arrays.copyOfRange(timestamps, from, to),
                  Arrays.copyOfRange(modelTimestamps, from, to),
                  sampleFps,
                  size,
                  layout,
                  dtype,
                  measures);
            })
        .toList();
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
}
