package io.framemill;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.Secrets;
import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.beam.BeamRows;
import io.framemill.internal.beam.Cluster;
import io.framemill.internal.beam.WorkerFn;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RequestFlags;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.input.RowMapper;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.ToJson;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * Turns requests for videos into clips and failures. It has no barrier and writes no dataset, so
 * the input may be unbounded; each output keeps its request's window and timestamp.
 *
 * <pre>{@code
 * ExtractClips.Result result = requests.apply(ExtractClips.create().withRecipe("vjepa2 clips=3"));
 * }</pre>
 *
 * <p>A request is an element of any type that has a Beam schema. Its fields are read as a
 * manifest's columns are: {@code video} is required; {@code id}, {@code start}, {@code end}, {@code
 * params}, {@code label}, {@code caption}, {@code image} and {@code mask} are optional; and all of
 * them reach each clip's {@link ClipTensor#annotations}. No field may be bytes or a map, which
 * Beam's {@link ToJson} cannot spell.
 *
 * <p>Each request opens its file and is read whole, on the worker that has it; requests with one id
 * are not merged. If the source does not spread them over workers, apply {@code Redistribute}
 * first.
 */
public final class ExtractClips extends PTransform<PCollection<?>, ExtractClips.Result> {
  private static final TupleTag<ClipTensor> CLIPS = new TupleTag<>("clips");
  private static final TupleTag<VideoFailure> FAILURES = new TupleTag<>("failures");

  private final List<String> flags;

  private ExtractClips(List<String> flags) {
    this.flags = flags;
  }

  /** Returns the transform, which still needs a recipe or a sampler. */
  public static ExtractClips create() {
    return new ExtractClips(List.of());
  }

  /** Sets what a model expects, such as {@code "vjepa2 clips=3"}. */
  public ExtractClips withRecipe(String spec) {
    return withFlags("--recipe=" + spec);
  }

  /** Sets which frames to take, such as {@code "uniform frames=16"}, in place of the recipe's. */
  public ExtractClips withSampler(String spec) {
    return withFlags("--sampler=" + spec);
  }

  /**
   * Sets what size to give them, such as {@code "fixed height=256 width=448"}, in place of the
   * recipe's.
   */
  public ExtractClips withResize(String spec) {
    return withFlags("--resize=" + spec);
  }

  /** Sets any of dtype, layout, mean and std, such as {@code "dtype=float16 layout=TCHW"}. */
  public ExtractClips withTensor(String words) {
    return withFlags("--tensor=" + words);
  }

  /** Gives each clip its sound. The words are {@code --audio}'s, such as {@code "rate=48000"}. */
  public ExtractClips withAudio(String words) {
    return withFlags("--audio=" + (words.isBlank() ? "true" : words));
  }

  /** Seeds random sampling, together with each video's id. */
  public ExtractClips withSeed(long seed) {
    return withFlags("--seed=" + seed);
  }

  /** Maps the requests' own fields, such as {@code "video={name}.mp4 label={kind}"}. */
  public ExtractClips withColumns(String words) {
    return withFlags("--columns=" + words);
  }

  /** Sets where relative paths start; else they start at this process's working folder. */
  public ExtractClips withVideoRoot(String folder) {
    return withFlags("--videoRoot=" + folder);
  }

  /**
   * Sets other flags of {@code framemill run} that say how a video is read, such as {@code
   * --isolate} or {@code --hdr=tonemap}.
   *
   * @throws UsageException if one is unknown, or its value has the wrong form
   */
  public ExtractClips withFlags(String... more) {
    List<String> all = Stream.concat(flags.stream(), Stream.of(more)).toList();
    Flags.parse(new RequestFlags(), all).refuseOtherWords();
    return new ExtractClips(all);
  }

  @Override
  public Result expand(PCollection<?> requests) {
    RequestFlags parsed = Flags.parse(new RequestFlags(), flags);
    if (!requests.hasSchema()) {
      throw new UsageException(
          "ExtractClips needs requests that have a Beam schema; register one for their class, or"
              + " use Rows and setRowSchema");
    }
    ExtractFn extract = new ExtractFn(parsed.input(), parsed.settings(), parsed.isolate());
    try {
      extract.newMapper().checkColumns(requests.getSchema().getFieldNames());
    } catch (IllegalArgumentException e) {
      throw new UsageException("ExtractClips: " + e.getMessage());
    }
    Cluster.stage(requests.getPipeline(), extract.settings.pluginJars());
    PCollectionTuple outputs =
        toJson(requests)
            .apply("Extract", ParDo.of(extract).withOutputTags(CLIPS, TupleTagList.of(FAILURES)));
    BeamRows rows = new BeamRows(extract.settings.schema());
    outputs
        .get(CLIPS)
        .setSchema(
            rows.schema(),
            TypeDescriptor.of(ClipTensor.class),
            clip -> rows.toBeam(clip.row),
            row -> new ClipTensor(rows.fromBeam(row)));
    outputs.get(FAILURES).setCoder(VideoFailure.coder());
    return new Result(outputs);
  }

  private static <T> PCollection<String> toJson(PCollection<T> requests) {
    return requests.apply(ToJson.of());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("flags", Secrets.removeFromMessage(String.join(" ", flags))));
  }

  /** The two outputs of {@link ExtractClips}. Both have a Beam schema. */
  public static final class Result implements POutput {
    private final PCollectionTuple outputs;

    private Result(PCollectionTuple outputs) {
      this.outputs = outputs;
    }

    /**
     * Returns each view and part of each clip, raw. The schema's fields are a dataset's columns.
     */
    public PCollection<ClipTensor> clips() {
      return outputs.get(CLIPS);
    }

    /**
     * Returns one element for each request that failed, was too short or kept no clip. Clips that
     * it gave before it failed are in {@link #clips}.
     */
    public PCollection<VideoFailure> failures() {
      return outputs.get(FAILURES);
    }

    @Override
    public Pipeline getPipeline() {
      return outputs.getPipeline();
    }

    @Override
    public Map<TupleTag<?>, PValue> expand() {
      return outputs.expand();
    }

    @Override
    public void finishSpecifyingOutput(
        String transformName, PInput input, PTransform<?, ?> transform) {}
  }

  private static final class ExtractFn extends WorkerFn<String, ClipTensor> {
    private final InputSpec input;
    private final ClipSettings settings;
    private final boolean isolate;
    private final String step = UUID.randomUUID().toString();

    ExtractFn(InputSpec input, ClipSettings settings, boolean isolate) {
      this.input = input;
      this.settings = settings;
      this.isolate = isolate;
    }

    RowMapper newMapper() {
      return new RowMapper(input, LabelMap.NONE, note -> {});
    }

    /**
     * Each request gets a new reader: a kept one would hold a file and a child while a stream is
     * idle, and stay with a remote file's old version.
     */
    @ProcessElement
    public void process(@Element String json, MultiOutputReceiver output) throws IOException {
      settings.decoderChain().requireOneUsable();
      Reporter metrics = new BeamReporter(Optional.empty());
      Consumer<VideoFailure> failed =
          failure -> {
            metrics.failure(failure.reason());
            output.get(FAILURES).output(failure);
          };
      RowMapper mapper = newMapper();
      ObjectNode fields = (ObjectNode) Json.MAPPER.readTree(json);
      List<VideoRequest> requests;
      try {
        requests = mapper.requests(fields);
      } catch (IllegalArgumentException e) {
        failed.accept(
            VideoFailure.of(
                mapper.nameOf(fields),
                new VideoException(Reason.BAD_PARAMS, String.valueOf(e.getMessage()))));
        return;
      }
      for (VideoRequest request : requests) {
        try (ClipReader reader = new ClipReader(settings, isolate, step)) {
          reader
              .read(request, row -> output.get(CLIPS).output(new ClipTensor(row)))
              .countInto(metrics);
          metrics.count(Reporter.Count.VIDEOS_DECODED, 1);
        } catch (VideoException e) {
          failed.accept(VideoFailure.of(request.id(), request.named(e)));
        }
      }
    }
  }
}
