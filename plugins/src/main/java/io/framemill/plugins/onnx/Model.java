package io.framemill.plugins.onnx;

import static java.util.stream.Collectors.joining;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Blob;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.FloatBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.FloatPointer;

/** A loaded model. Many threads run it at once, and each run stays on its own thread. */
final class Model implements AutoCloseable {
  /** A larger batch falls out of the processor's caches, and is slower for each frame. */
  private static final long BATCH_PIXELS = 1 << 18;

  private static final int MAX_BATCH = 32;

  /** What a user has said of a model. */
  record Wanted(
      Blob file,
      Optional<Integer> height,
      Optional<Integer> width,
      Optional<String> output,
      FrameScore score) {
    IllegalArgumentException misfit(String cause) {
      return new IllegalArgumentException(file.location() + " " + cause);
    }
  }

  private final Wanted wanted;
  private final OrtEnvironment runtime;
  private final OrtSession session;
  private final String input;
  private final String output;
  private final Size size;

  /** The frames that it must get at once; not above 0 if it takes any number. */
  private final int fixedBatch;

  private Model(Wanted wanted, OrtEnvironment runtime, OrtSession session) throws OrtException {
    this.wanted = wanted;
    this.runtime = runtime;
    this.session = session;
    Collection<NodeInfo> inputs = session.getInputInfo().values();
    long[] shape = inputs.size() == 1 ? shapeOfFloats(inputs.iterator().next()) : new long[0];
    if (shape.length != 4 || (shape[1] > 0 && shape[1] != 3)) {
      throw wanted.misfit(
          "takes " + spelled(inputs) + "; export it with one input, of floats and N x 3 x H x W");
    }
    input = inputs.iterator().next().getName();
    fixedBatch = (int) shape[0];
    size =
        new Size(
            side("height", shape[2], wanted.height, inputs),
            side("width", shape[3], wanted.width, inputs));
    Map<String, NodeInfo> outputs = session.getOutputInfo();
    output = wanted.output.orElse(outputs.size() == 1 ? outputs.keySet().iterator().next() : "");
    if (!outputs.containsKey(output)) {
      throw wanted.misfit("gives " + spelled(outputs.values()) + "; name one of them with output=");
    }
    if (!(outputs.get(output).getInfo() instanceof TensorInfo tensor
        && tensor.type == OnnxJavaType.FLOAT)) {
      throw wanted.misfit("gives " + spelled(outputs.values()) + "; its output must be of floats");
    }
  }

  /** Loads a model, or refuses it with its real shapes. */
  static Model load(Wanted wanted) throws IOException {
    byte[] bytes;
    try (InputStream in = Channels.newInputStream(wanted.file.open())) {
      bytes = in.readAllBytes();
    }
    OrtEnvironment runtime = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      // A runner has a thread on each core already.
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      OrtSession session = runtime.createSession(bytes, options);
      try {
        return new Model(wanted, runtime, session);
      } catch (OrtException | RuntimeException e) {
        session.close();
        throw e;
      }
    } catch (OrtException e) {
      throw wanted.misfit(
          "does not load ("
              + firstLine(e)
              + "); it must be an ONNX model with its weights in the same file");
    }
  }

  private static long[] shapeOfFloats(NodeInfo node) {
    return node.getInfo() instanceof TensorInfo tensor && tensor.type == OnnxJavaType.FLOAT
        ? tensor.getShape()
        : new long[0];
  }

  private int side(String name, long stated, Optional<Integer> given, Collection<NodeInfo> inputs) {
    if (stated <= 0) {
      return given.orElseThrow(
          () ->
              wanted.misfit(
                  "takes " + spelled(inputs) + "; give it a size with height= and width="));
    }
    if (given.isPresent() && given.get() != stated) {
      throw wanted.misfit(
          "takes " + spelled(inputs) + "; leave " + name + "=" + given.get() + " out");
    }
    return (int) stated;
  }

  private static String spelled(Collection<NodeInfo> nodes) {
    return nodes.stream()
        .map(
            node ->
                "'"
                    + node.getName()
                    + "' ("
                    + (node.getInfo() instanceof TensorInfo tensor
                        ? tensor.type.name().toLowerCase(Locale.ROOT)
                            + ", "
                            + spelled(tensor.getShape())
                        : "no tensor")
                    + ")")
        .collect(joining(" and "));
  }

  private static String spelled(long[] shape) {
    return shape.length == 0
        ? "one number"
        : Arrays.stream(shape)
            .mapToObj(side -> side < 0 ? "?" : String.valueOf(side))
            .collect(joining(" x "));
  }

  private static String firstLine(OrtException failure) {
    return String.valueOf(failure.getMessage())
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst(".*? - message: ", "");
  }

  Size size() {
    return size;
  }

  int batchSize() {
    return fixedBatch > 0
        ? fixedBatch
        : (int) Math.max(1, Math.min(MAX_BATCH, BATCH_PIXELS / size.area()));
  }

  /** Runs it once, since only that tells the shape of its output, and whether it takes the size. */
  void tryOut() {
    try {
      Limits.checkSize(size.height(), size.width());
      score(
          Collections.nCopies(
              Math.min(2, batchSize()), zeros -> zeros.put(new float[(int) (3 * size.area())])));
    } catch (VideoException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Returns a number for each frame of a batch, which need not be full. */
  List<Double> score(List<FrameInput.Planes> frames) throws VideoException {
    int count = Math.max(fixedBatch, frames.size());
    long[] shape = {count, 3, size.height(), size.width()};
    Natives.loadOpenCv();
    try (FloatPointer batch = new FloatPointer(count * 3L * size.area())) {
      FloatBuffer floats = batch.asBuffer();
      IntStream.range(0, count).forEach(at -> frames.get(at % frames.size()).writeTo(floats));
      try (OnnxTensor tensor = OnnxTensor.createTensor(runtime, floats.rewind(), shape);
          OrtSession.Result result = session.run(Map.of(input, tensor), Set.of(output))) {
        return scores((OnnxTensor) result.get(0), shape).subList(0, frames.size());
      }
    } catch (OrtException e) {
      throw new VideoException(
          Reason.PLUGIN_ERROR,
          "%s fails on %s (%s); it may need another height and width, such as multiples of 32"
              .formatted(wanted.file.location(), spelled(shape), firstLine(e)),
          e);
    }
  }

  private List<Double> scores(OnnxTensor answer, long[] asked) {
    long[] shape = answer.getInfo().getShape();
    FloatBuffer numbers = answer.getFloatBuffer();
    int count = (int) asked[0];
    float[] ofFrame = new float[numbers.remaining() / count];
    Optional<String> misfit =
        ofFrame.length == 0 || (count > 1 && shape[0] != count)
            ? Optional.of("its first axis must be that of the frames")
            : wanted
                .score
                .misfit(ofFrame.length)
                .map(advice -> "that is " + ofFrame.length + " numbers a frame, so " + advice);
    if (misfit.isPresent()) {
      throw wanted.misfit(
          "gives %s for %s; %s".formatted(spelled(shape), spelled(asked), misfit.get()));
    }
    List<Double> scores = new ArrayList<>();
    while (scores.size() < count) {
      numbers.get(ofFrame);
      scores.add(wanted.score.of(ofFrame));
    }
    return scores;
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (OrtException e) {
      throw new IllegalStateException(e);
    }
  }
}
