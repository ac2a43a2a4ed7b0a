package com.example.sharpest;

import io.framemill.spi.Arguments;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Measure;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Value;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Gives a clip's mean colour twice: as the numbers {@code rgb}, and as the text {@code colour}. */
public final class MeanColour implements ExtractorFactory, Extractor<double[]> {
  @Override
  public String name() {
    return "mean-colour";
  }

  @Override
  public String summary() {
    return "The mean colour of a clip's stored frames.";
  }

  @Override
  public Extractor<?> extractor(Arguments arguments) {
    return new MeanColour();
  }

  @Override
  public List<Field> fields() {
    return List.of(new Field("rgb", Field.Type.NUMBERS), new Field("colour", Field.Type.TEXT));
  }

  @Override
  public Needs needs() {
    return Needs.STORED_FRAMES;
  }

  @Override
  public Measure.Preview<double[]> preview() {
    return frame -> meanOf(frame.rgb());
  }

  private static double[] meanOf(RgbImage picture) {
    byte[] pixels = picture.toBytes();
    double[] sums = new double[3];
    for (int at = 0; at < pixels.length; at++) {
      sums[at % 3] += pixels[at] & 0xff;
    }
    return Arrays.stream(sums).map(sum -> sum / picture.size().area()).toArray();
  }

  @Override
  public Extraction<double[]> begin(ClipInfo clip) {
    double[][] bySlot = new double[clip.frameIndices().length][];
    return new Extraction<>() {
      @Override
      public void add(int slot, double[] mean) {
        bySlot[slot] = mean;
      }

      @Override
      public CompletionStage<List<Value>> finish() {
        List<Double> rgb = List.of(mean(bySlot, 0), mean(bySlot, 1), mean(bySlot, 2));
        String colour = "#%02x%02x%02x".formatted(rgb.stream().map(Math::round).toArray());
        return CompletableFuture.completedFuture(
            List.of(new Value.Numbers("rgb", rgb), new Value.Text("colour", colour)));
      }
    };
  }

  private static double mean(double[][] frames, int channel) {
    return Arrays.stream(frames).mapToDouble(frame -> frame[channel]).average().orElseThrow();
  }
}
