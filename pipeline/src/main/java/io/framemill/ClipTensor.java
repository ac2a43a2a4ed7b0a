package io.framemill;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.row.Row;
import io.framemill.internal.shard.SequenceExamples;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One view of one clip, or one part of that: a row of a dataset, in memory. */
public final class ClipTensor {
  final Row row;

  ClipTensor(Row row) {
    this.row = row;
  }

  /** Returns the id of its row, which is its video's id and its three numbers. */
  public String id() {
    return row.header().id();
  }

  /** Returns its video's id. */
  public String videoId() {
    return row.header().video().videoId();
  }

  /**
   * Returns the fields of its request, as a JSON object; none for a video that {@link Clips} read.
   */
  public List<String> annotations() {
    return row.header().video().annotations();
  }

  /** Returns its clip's number in the video: a row's {@code clip_index}. */
  public int clipIndex() {
    return row.header().position().clip();
  }

  /** Returns its view's number in the clip, from 0. */
  public int viewIndex() {
    return row.header().position().view();
  }

  /** Returns its part's number in the view; above 0 only for a clip over {@code --maxRecordMiB}. */
  public int partIndex() {
    return row.header().position().part();
  }

  /** Returns the number of each stored frame in the video. */
  public int[] frameIndices() {
    return row.header().frameIndices().clone();
  }

  /** Returns each stored frame's true time in seconds. */
  public double[] timestamps() {
    return row.header().timestamps().clone();
  }

  /** Returns the times that the model is told. */
  public double[] modelTimestamps() {
    return row.header().modelTimestamps().clone();
  }

  /** Returns the frame rate that the model is told. */
  public double sampleFps() {
    return row.header().sampleFps();
  }

  /** Returns the frames, as a tensor named {@code pixels}. */
  public Tensor pixels() {
    return (Tensor) requireNonNull(row.frames());
  }

  /**
   * Returns its sound, if {@code --audio} or the recipe asks for that and the video has any: {@code
   * float32}, by channel and then by time, at the rate that was asked for.
   */
  public Optional<Tensor> audio() {
    return row.tensor(SoundTensor.NAME);
  }

  /** Returns, by name, those measures of its whole clip that {@code --measure} asks for. */
  public Map<String, Double> measures() {
    return row.numbers();
  }

  /** Returns its value of a name, such as a text or a file that an {@link Extractor} gave it. */
  public Optional<Value> value(String name) {
    return row.values().stream().filter(value -> value.name().equals(name)).findFirst();
  }

  /** Returns the row's extra tensors, such as {@code image} and {@code mask}. */
  public List<Tensor> extras() {
    return row.tensors();
  }

  /**
   * Returns it as a serialized {@code tf.train.SequenceExample}: one record of a TFRecord dataset.
   */
  public byte[] toSequenceExample() throws IOException {
    return SequenceExamples.encode(row).toByteArray();
  }
}
