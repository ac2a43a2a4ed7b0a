package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.ClipTensor;
import io.framemill.Clips;
import io.framemill.DecodeFrames;
import io.framemill.DecodedPart;
import io.framemill.Framemill;
import io.framemill.Job;
import io.framemill.Parts;
import io.framemill.ReadVideos;
import io.framemill.ResizeFrames;
import io.framemill.SampleFrames;
import io.framemill.VideoFailure;
import io.framemill.WriteDataset;
import io.framemill.internal.row.Row;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Framemill inside a user's own program. docs/library.md quotes this. */
class LibraryTest {
  private static final Queue<VideoFailure> FAILURES = new ConcurrentLinkedQueue<>();

  @TempDir Path folder;

  /** Blacks out the top half of each frame. */
  static final class Redact extends DoFn<DecodedPart, DecodedPart> {
    @ProcessElement
    public void process(@Element DecodedPart part, OutputReceiver<DecodedPart> out) {
      List<RgbImage> redacted = new ArrayList<>();
      for (RgbImage frame : part.frames()) {
        byte[] pixels = frame.toBytes();
        Arrays.fill(pixels, 0, pixels.length / 2, (byte) 0);
        redacted.add(RgbImage.packed(frame.size(), pixels));
      }
      out.output(part.withFrames(redacted));
    }
  }

  static final class Alert extends DoFn<VideoFailure, Void> {
    @ProcessElement
    public void process(@Element VideoFailure failure) {
      FAILURES.add(failure);
    }
  }

  private Job job(Path videos) {
    return Job.of(
        "--input=" + videos,
        "--output=" + folder.resolve("out"),
        "--sampler=uniform frames=8",
        "--resize=fixed height=16 width=16",
        "--maxFailedFraction=1");
  }

  @Test
  void aStepOfYourOwnGoesBetweenDecodingAndResizing() throws IOException {
    Job job =
        job(
            Written.manifest(
                folder,
                Run.SAMPLES.resolve("zoom.mp4"),
                Run.VIDEOS.resolve("damaged/noise-h264.mp4")));
    Pipeline pipeline = Pipeline.create();
    Parts<DecodedPart> decoded =
        pipeline.apply(ReadVideos.of(job)).apply(SampleFrames.of(job)).apply(DecodeFrames.of(job));
    decoded.failures().apply(ParDo.of(new Alert()));
    decoded
        .withParts(decoded.parts().apply(ParDo.of(new Redact())))
        .apply(ResizeFrames.of(job))
        .apply(WriteDataset.of(job));
    pipeline.run().waitUntilFinish();

    byte[] pixels = Written.at(folder.resolve("out")).verified().rows().get(0).pixels();
    assertThat(Arrays.copyOf(pixels, 8 * 16 * 3)).containsOnly(0);
    assertThat(pixels[16 * 16 * 3 - 2]).isNotZero();
    assertThat(FAILURES).extracting(VideoFailure::reason).containsExactly(Reason.DAMAGED);
  }

  @Test
  void aStepThatDropsAPartFailsThatVideo() throws IOException {
    Job job = job(Run.SAMPLES);
    Pipeline pipeline = Pipeline.create();
    Parts<DecodedPart> decoded =
        pipeline.apply(ReadVideos.of(job)).apply(SampleFrames.of(job)).apply(DecodeFrames.of(job));
    var kept =
        decoded
            .parts()
            .apply(
                org.apache.beam.sdk.transforms.Filter.by(
                    part -> !part.videoId().equals("zoom.mp4")));
    decoded.withParts(kept).apply(ResizeFrames.of(job)).apply(WriteDataset.of(job));
    pipeline.run().waitUntilFinish();
    assertThat(Written.at(folder.resolve("out")).verified().statuses())
        .containsEntry("zoom.mp4", "failed plugin-error")
        .containsEntry("life.webm", "ok");
  }

  @Test
  void beamCountsVideosClipsFramesBytesAndFailures() throws IOException {
    Pipeline pipeline = Pipeline.create();
    pipeline.apply(
        Framemill.of(job(Written.manifest(folder, Run.SAMPLES.resolve("zoom.mp4"), "no.mp4"))));
    PipelineResult result = pipeline.run();
    result.waitUntilFinish();
    Map<String, Long> counters = new HashMap<>();
    result
        .metrics()
        .allMetrics()
        .getCounters()
        .forEach(
            counter ->
                counters.merge(counter.getName().getName(), counter.getCommitted(), Long::sum));
    assertThat(counters)
        .containsAllEntriesOf(
            Map.of(
                "videos_listed",
                2L,
                "videos_decoded",
                1L,
                "clips_written",
                1L,
                "frames_decoded",
                8L,
                "failed_missing",
                1L));
    assertThat(counters.get("bytes_written"))
        .isEqualTo(Written.at(folder.resolve("out")).shards().get(0).size());
    assertThat(counters.get("bytes_read")).isPositive();
  }

  @Test
  void oneVideosClipsNeedNoBeam() throws Exception {
    String video = Run.SAMPLES.resolve("zoom.mp4").toString();
    List<ClipTensor> clips = Clips.read(video, "--recipe=vjepa2 clips=2 random=true");
    Run.job(video, folder.resolve("out"), "--recipe=vjepa2 clips=2 random=true").expect(0);
    assertThat(clips)
        .extracting(clip -> clip.pixels().data())
        .containsExactlyElementsOf(
            Written.at(folder.resolve("out")).rows().stream().map(Row::pixels).toList());
    assertThat(clips.get(1).pixels().shape()).containsExactly(16, 224, 224, 3);
  }
}
