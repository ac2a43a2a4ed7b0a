package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.ClipTensor;
import io.framemill.Clips;
import io.framemill.ExtractClips;
import io.framemill.UsageException;
import io.framemill.internal.shard.TfRecordFormat;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TFRecordIO;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.transforms.Convert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.ProcessFunction;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.ToJson;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The transform for a user's own requests. docs/library.md quotes this. */
class ExtractClipsTest {
  private static final Queue<String> SEEN = new ConcurrentLinkedQueue<>();
  private static final String RECIPE = "vjepa2 frames=4 crop=28 clips=2 random=true";
  private static final Schema REQUEST =
      Schema.builder()
          .addNullableStringField("video")
          .addNullableDoubleField("start")
          .addInt64Field("event")
          .build();

  @TempDir Path folder;

  @DefaultSchema(JavaFieldSchema.class)
  public static class Upload implements Serializable {
    public String video;
    public String label;
  }

  private static Upload upload(String video) {
    Upload upload = new Upload();
    upload.video = Run.SAMPLES.resolve(video).toString();
    upload.label = "7";
    return upload;
  }

  private static Row request(String video, Double start, long event) {
    return Row.withSchema(REQUEST).addValues(video, start, event).build();
  }

  private static final class Note extends DoFn<Row, Void> {
    @ProcessElement
    public void process(@Element Row row, @Timestamp org.joda.time.Instant time) {
      SEEN.add(
          time.getMillis()
              + " "
              + (row.getSchema().hasField("pixels")
                  ? row.getString("id")
                      + " "
                      + Arrays.hashCode(row.getBytes("pixels"))
                      + " "
                      + row.getArray("annotations")
                  : row.getString("video_id") + " " + row.getString("reason")));
    }
  }

  @Test
  void feedsBeamsOwnSinksWithTheRecordsOfAJob() throws IOException {
    Pipeline pipeline = Pipeline.create();
    PCollection<Upload> uploads = pipeline.apply(Create.of(upload("zoom.mp4"), upload("gone.mp4")));
    String out = folder.toString();
    ExtractClips.Result result =
        uploads.apply(ExtractClips.create().withRecipe("vjepa2").withSeed(1));
    result
        .clips()
        .apply(
            MapElements.into(TypeDescriptor.of(byte[].class))
                .via((ProcessFunction<ClipTensor, byte[]>) ClipTensor::toSequenceExample))
        .apply(TFRecordIO.write().to(out + "/clips").withNumShards(1));
    result
        .failures()
        .apply(ToJson.of())
        .apply(TextIO.write().to(out + "/failures").withNumShards(1));
    pipeline.run().waitUntilFinish();

    Path manifest =
        Written.manifest(folder, "{'label':'7','video':'" + upload("zoom.mp4").video + "'}");
    Run.job(manifest, folder.resolve("job"), "--recipe=vjepa2", "--format=tfrecord").expect(0);
    List<io.framemill.internal.row.Row> rows = new ArrayList<>();
    new TfRecordFormat()
        .read(
            Storage.DEFAULT, Storage.DEFAULT.find(out + "/clips-00000-of-00001"), true, rows::add);
    assertThat(rows)
        .usingRecursiveComparison()
        .withEqualsForType(Arrays::equals, byte[].class)
        .ignoringFields("header.video.annotations")
        .isEqualTo(Written.at(folder.resolve("job")).rows());
    assertThat(folder.resolve("failures-00000-of-00001"))
        .content()
        .contains("\"reason\":\"missing\"", "gone.mp4: there is no such file")
        .hasLineCount(1);
  }

  /** In the global window of an unbounded input, Beam refuses any step that waits for all of it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--runner=DirectRunner",
        "--runner=FlinkRunner --streaming --parallelism=2 --flinkMaster=[local]"
      })
  void worksOnAStream(String options) throws Exception {
    SEEN.clear();
    TestStream<Row> stream =
        TestStream.create(REQUEST)
            .addElements(at(10, request("zoom.mp4", null, 1)))
            .advanceWatermarkTo(new org.joda.time.Instant(15))
            .addElements(
                at(20, request("gone.mp4", null, 2)),
                at(30, request(null, null, 3)),
                at(40, request("zoom.mp4", 99.0, 4)),
                at(50, request("trap://throw/-1", null, 5)))
            .advanceWatermarkToInfinity();
    Pipeline pipeline =
        Pipeline.create(PipelineOptionsFactory.fromArgs(options.split(" ")).create());
    ExtractClips.Result result =
        pipeline
            .apply(stream)
            .apply(ExtractClips.create().withRecipe(RECIPE).withVideoRoot(Run.SAMPLES.toString()));
    assertThat(result.clips().isBounded()).isEqualTo(PCollection.IsBounded.UNBOUNDED);
    result.clips().apply("ClipRows", Convert.toRows()).apply("NoteClips", ParDo.of(new Note()));
    result
        .failures()
        .apply("FailureRows", Convert.toRows())
        .apply("NoteFailures", ParDo.of(new Note()));
    pipeline.run().waitUntilFinish();

    List<String> expected =
        new ArrayList<>(
            List.of(
                "20 gone.mp4 missing",
                "30 {\"video\":null,\"start\":null,\"event\":3} bad-params",
                "40 zoom.mp4@99- bad-range"));
    for (ClipTensor clip :
        Clips.read(Run.SAMPLES.resolve("zoom.mp4").toString(), "--recipe=" + RECIPE)) {
      expected.add(
          "10 "
              + clip.id()
              + " "
              + Arrays.hashCode(clip.pixels().data())
              + " [{\"video\":\"zoom.mp4\",\"start\":null,\"event\":1}]");
    }
    expected.add("50 trap://throw/-1 plugin-error");
    assertThat(SEEN).containsExactlyInAnyOrderElementsOf(expected);
  }

  private static TimestampedValue<Row> at(long millis, Row request) {
    return TimestampedValue.of(request, new org.joda.time.Instant(millis));
  }

  @Test
  void aClipComesThroughItsCoderWholeWithItsTensors() throws Exception {
    ExtractClips.Result result =
        Pipeline.create()
            .apply(Create.empty(REQUEST))
            .apply(ExtractClips.create().withSampler("all"));
    ClipTensor clip =
        Clips.read(
                Run.SAMPLES.resolve("zoom.mp4").toString(),
                "--recipe=cogvideox frames=5 height=16 width=24 condition=image")
            .get(0);
    assertThat(clip.extras()).isNotEmpty();
    assertThat(CoderUtils.clone(result.clips().getCoder(), clip))
        .usingRecursiveComparison()
        .isEqualTo(clip);
  }

  @Test
  void aRequestGivesEachOfItsVideos() {
    Schema schema = Schema.builder().addArrayField("videos", Schema.FieldType.STRING).build();
    Row request =
        Row.withSchema(schema).addValue(List.of("synthetic:black?frames=1", "gone.mp4")).build();
    ExtractClips.Result result =
        Pipeline.create()
            .apply(Create.of(request).withRowSchema(schema))
            .apply(ExtractClips.create().withSampler("all"));
    assertThat(seen(result))
        .hasSize(2)
        .anyMatch(line -> line.contains("synthetic:black"))
        .anyMatch(line -> line.contains("gone.mp4"));
  }

  @Test
  void wrongSettingsAreRefusedBeforeThePipelineRuns() {
    assertThatThrownBy(() -> ExtractClips.create().withRecipe("clips=3"))
        .isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> ExtractClips.create().withFlags("--output=out"))
        .hasMessageContaining("there is no flag --output");
    assertThatThrownBy(() -> applyTo(REQUEST, ExtractClips.create().withRecipe("vjepa")))
        .hasMessageContaining("did you mean 'vjepa2'");
    ExtractClips all = ExtractClips.create().withSampler("all");
    Schema named = Schema.builder().addStringField("name").build();
    assertThatThrownBy(() -> applyTo(named, all))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("no column gives the video");
    assertThatThrownBy(() -> applyTo(named, all.withColumns("video={name}.mp4 label={kind}")))
        .hasMessageContaining("no column 'kind'");
    assertThatThrownBy(() -> Pipeline.create().apply(Create.of("a.mp4")).apply(all))
        .hasMessageContaining("Beam schema");
  }

  private static void applyTo(Schema schema, ExtractClips extract) {
    Pipeline.create().apply(Create.empty(schema)).apply(extract);
  }

  /** Returns what {@link Note} sees of both outputs, with no times. */
  private static List<String> seen(ExtractClips.Result result) {
    SEEN.clear();
    result.clips().apply("ClipRows", Convert.toRows()).apply("NoteClips", ParDo.of(new Note()));
    result
        .failures()
        .apply("FailureRows", Convert.toRows())
        .apply("NoteFailures", ParDo.of(new Note()));
    result.getPipeline().run().waitUntilFinish();
    return SEEN.stream().map(line -> line.split(" ", 2)[1]).toList();
  }

  private static List<String> seen(ExtractClips extract, String video) {
    return seen(
        Pipeline.create()
            .apply(Create.of(request(video, null, 1)).withRowSchema(REQUEST))
            .apply(extract));
  }

  @Test
  void eachSetterDoesWhatItsFlagDoes() throws Exception {
    ExtractClips extract =
        ExtractClips.create()
            .withRecipe(RECIPE)
            .withResize("fixed height=8 width=12")
            .withTensor("dtype=float16 layout=TCHW")
            .withSeed(5)
            .withColumns("video={video}.mp4")
            .withVideoRoot(Run.SAMPLES.toString());
    List<String> expected =
        Clips.read(
                Run.SAMPLES.resolve("zoom.mp4").toString(),
                "--recipe=" + RECIPE,
                "--resize=fixed height=8 width=12",
                "--tensor=dtype=float16 layout=TCHW",
                "--seed=5")
            .stream()
            .map(
                clip ->
                    clip.id()
                        + " "
                        + Arrays.hashCode(clip.pixels().data())
                        + " [{\"video\":\"zoom\",\"start\":null,\"event\":1}]")
            .toList();
    assertThat(seen(extract, "zoom")).hasSize(2).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(seen(extract.withSeed(6), "zoom")).doesNotContainAnyElementsOf(expected);
  }

  @Test
  void clipsHaveTheirMeasuresAndAVideoThatKeepsNoneIsTold() {
    ExtractClips extract =
        ExtractClips.create()
            .withSampler("first-frame")
            .withFlags("--measure=borders", "--keep=brightness>1");
    Pipeline pipeline = Pipeline.create();
    ExtractClips.Result result =
        pipeline
            .apply(
                Create.of(request("synthetic:noise?height=8&width=8", null, 1))
                    .withRowSchema(REQUEST))
            .apply(extract);
    assertThat(result.clips().getSchema().getFieldNames()).endsWith("pixels", "measures");
    result
        .clips()
        .apply(
            MapElements.into(TypeDescriptor.of(Boolean.class))
                .via(
                    (ProcessFunction<ClipTensor, Boolean>)
                        clip -> SEEN.add(clip.measures().toString())));
    SEEN.clear();
    pipeline.run().waitUntilFinish();
    assertThat(SEEN).containsExactly("{borders=0.0}");
    assertThat(seen(extract, "synthetic:black")).singleElement().asString().contains("dropped");
  }

  @Test
  void aVideoThatFailsLateHasGivenItsEarlierClips() {
    ExtractClips extract = ExtractClips.create().withRecipe("vjepa2 frames=4 crop=28 clips=2");
    assertThat(seen(extract, "trap://damage/64"))
        .map(line -> line.replaceAll(" -?\\d+ .*", ""))
        .containsExactlyInAnyOrder("trap://damage/64#c0v0p0", "trap://damage/64 damaged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a.mp4?sig=secret", "a.mp4?name=my file&sig=secret", "[\"a.jpg?sig=secret\",]"})
  void aRefusedRequestIsToldWithoutItsSignature(String video) {
    Pipeline pipeline = Pipeline.create();
    pipeline
        .apply(Create.of(request(video, null, 1)).withRowSchema(REQUEST))
        .apply(ExtractClips.create().withSampler("all").withColumns("id={video}"))
        .failures()
        .apply(ToJson.of())
        .apply(TextIO.write().to(folder + "/failures").withoutSharding());
    pipeline.run().waitUntilFinish();
    assertThat(folder.resolve("failures"))
        .content()
        .contains("bad-params", "a.")
        .doesNotContain("secret");
  }

  /**
   * Flink fuses the two, so one thread needs both children, and the heap is short of room for that.
   */
  @Test
  @Timeout(120)
  void oneIsolatedStepCanFeedAnother() {
    ExtractClips extract =
        ExtractClips.create()
            .withSampler("first-frame")
            .withFlags("--isolate", "--maxRecordMiB=512");
    Pipeline pipeline =
        Pipeline.create(
            PipelineOptionsFactory.fromArgs(
                    "--runner=FlinkRunner",
                    "--streaming",
                    "--parallelism=1",
                    "--flinkMaster=[local]")
                .create());
    PCollection<Row> next =
        pipeline
            .apply(Create.of(request("trap://none/0", null, 1)).withRowSchema(REQUEST))
            .apply("First", extract)
            .clips()
            .apply(
                MapElements.into(TypeDescriptor.of(Row.class))
                    .via(
                        (SerializableFunction<ClipTensor, Row>)
                            clip -> request("trap://halt/0", null, 2)))
            .setRowSchema(REQUEST);
    assertThat(seen(next.apply("Second", extract))).containsExactly("trap://halt/0 crashed");
  }
}
