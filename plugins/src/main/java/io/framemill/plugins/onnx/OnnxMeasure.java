package io.framemill.plugins.onnx;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.Kernels;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.DoublePredicate;

/** The {@code onnx} measure. */
@AutoService(ExtractorFactory.class)
public final class OnnxMeasure extends BuiltIn implements ExtractorFactory {
  private static final Parameter<Blob> MODEL =
      Parameter.file("model", "The model, in one file. It takes floats of N x 3 x H x W, in RGB.");
  private static final Parameter<String> NAME =
      Parameter.of("name", "a word", word -> word, "What its number is called.");
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "How many evenly spread frames it sees.").withDefault("3");
  private static final Parameter<Integer> HEIGHT =
      Parameter.integer("height", 1, "What frames are stretched to, if the model leaves that open.")
          .optional();
  private static final Parameter<Integer> WIDTH =
      Parameter.integer("width", 1, "The width that goes with height.").optional();
  private static final Parameter<Kernel> KERNEL =
      Kernels.parameter("How to stretch them; else as auto does, to within a level and faster.")
          .optional();
  private static final Parameter<List<Double>> MEAN =
      Parameter.of(
              "mean",
              "one number, or three with commas",
              text -> perChannel(text, value -> true),
              "The model gets (x / 255 - mean) / std.")
          .withDefault("0");
  private static final Parameter<List<Double>> STD =
      Parameter.of(
              "std",
              "one number above 0, or three with commas",
              text -> perChannel(text, value -> value > 0),
              "See mean.")
          .withDefault("1");
  private static final Parameter<String> OUTPUT =
      Parameter.of(
              "output", "a name", name -> name, "Which output counts, if the model has several.")
          .optional();
  private static final Parameter<Integer> CLASS =
      Parameter.integer("class", 0, "A frame's number is this one of its output, counted from 0.")
          .optional();
  private static final Parameter<Boolean> SOFTMAX =
      Parameter.flag("softmax", "Makes that class's logit a probability.");
  private static final Parameter<Double> ABOVE =
      Parameter.of(
              "above",
              "a number",
              text -> new BigDecimal(text).doubleValue(),
              "A frame's number is the share of its output that is above this.")
          .optional();
  private static final Parameter<Boolean> AVERAGE =
      Parameter.flag("average", "A frame's number is the mean of its output.");
  private static final Parameter<ClipScorer.Reduction> REDUCE =
      Parameter.choice(
              "reduce",
              List.of(ClipScorer.Reduction.values()),
              "How the frames' numbers make the clip's.")
          .withDefault("mean");

  public OnnxMeasure() {
    super(
        "onnx",
        "What an ONNX model of pictures makes of some of the stored frames.",
        MODEL,
        NAME,
        FRAMES,
        HEIGHT,
        WIDTH,
        KERNEL,
        MEAN,
        STD,
        OUTPUT,
        CLASS,
        SOFTMAX,
        ABOVE,
        AVERAGE,
        REDUCE);
  }

  @Override
  public Extractor<?> extractor(Arguments given) {
    Model.Wanted model =
        new Model.Wanted(
            given.get(MODEL),
            given.find(HEIGHT),
            given.find(WIDTH),
            given.find(OUTPUT),
            frameScore(given));
    return new ClipScorer(
        new Field(given.get(NAME), Field.Type.NUMBER),
        model,
        given.get(FRAMES),
        new FrameInput(given.find(KERNEL), given.get(MEAN), given.get(STD)),
        given.get(REDUCE));
  }

  private static FrameScore frameScore(Arguments given) {
    List<FrameScore> asked = new ArrayList<>();
    given
        .find(CLASS)
        .ifPresent(index -> asked.add(new FrameScore.OfClass(index, given.get(SOFTMAX))));
    given.find(ABOVE).ifPresent(threshold -> asked.add(new FrameScore.ShareAbove(threshold)));
    if (given.get(AVERAGE)) {
      asked.add(new FrameScore.Average());
    }
    if (asked.size() > 1) {
      throw new IllegalArgumentException("give only one of class, above and average");
    }
    if (given.get(SOFTMAX) && given.find(CLASS).isEmpty()) {
      throw new IllegalArgumentException("softmax needs a class");
    }
    return asked.isEmpty() ? new FrameScore.Itself() : asked.get(0);
  }

  private static List<Double> perChannel(String text, DoublePredicate valid) {
    List<Double> values =
        Arrays.stream(text.split(",", -1))
            .map(number -> new BigDecimal(number).doubleValue())
            .toList();
    if ((values.size() != 1 && values.size() != 3) || !values.stream().allMatch(valid::test)) {
      throw new IllegalArgumentException();
    }
    return values.size() == 3 ? values : Collections.nCopies(3, values.get(0));
  }
}
