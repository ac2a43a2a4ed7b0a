package io.framemill.plugins.onnx;

import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How a model's output for one frame becomes a number. */
sealed interface FrameScore {
  double of(float[] output);

  /** Returns the way out, if it cannot be taken from an output of so many numbers. */
  default Optional<String> misfit(int length) {
    return Optional.empty();
  }

  record Itself() implements FrameScore {
    @Override
    public double of(float[] output) {
      return output[0];
    }

    @Override
    public Optional<String> misfit(int length) {
      return length == 1
          ? Optional.empty()
          : Optional.of("make them one with class=N, above=X or average=true");
    }
  }

  record OfClass(int index, boolean softmax) implements FrameScore {
    @Override
    public double of(float[] output) {
      return softmax
          ? 1 / values(output).map(logit -> Math.exp(logit - output[index])).sum()
          : output[index];
    }

    @Override
    public Optional<String> misfit(int length) {
      return index < length
          ? Optional.empty()
          : Optional.of("class must be from 0 to " + (length - 1));
    }
  }

  record ShareAbove(double threshold) implements FrameScore {
    @Override
    public double of(float[] output) {
      float bound = (float) threshold;
      float sum = 0;
      int above = 0;
      for (float value : output) {
        above += value > bound ? 1 : 0;
        sum += value;
      }
      // A model that has gone wrong must not seem to have found nothing.
      return Float.isNaN(sum) ? Double.NaN : (double) above / output.length;
    }
  }

  record Average() implements FrameScore {
    @Override
    public double of(float[] output) {
      return values(output).sum() / output.length;
    }
  }

  private static DoubleStream values(float[] output) {
    return IntStream.range(0, output.length).mapToDouble(at -> output[at]);
  }
}
