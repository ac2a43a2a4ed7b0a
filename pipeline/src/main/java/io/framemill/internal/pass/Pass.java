package io.framemill.internal.pass;

import io.framemill.internal.Words;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.ClipSpan;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.sample.Share;
import io.framemill.internal.settings.Audio;
import io.framemill.internal.settings.Curation;
import io.framemill.internal.settings.KeepRule;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Extractor;
import io.framemill.spi.Field;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One decode of a piece, under one {@link MemoryBudget}.
 *
 * <pre>
 * sample  ->  crop bars  ->  measure, and judge by --keep  ->  other values, resize, encode  ->  rows
 * </pre>
 *
 * <p>A clip goes through all stages at once, from {@link HeldFrames}. Only where its frames do not
 * fit does a stage decode them again, after the stage before it has ended.
 */
public final class Pass implements AutoCloseable {
  /**
   * A clip without its pixels.
   *
   * @param parts how many rows each of its views becomes
   * @param failed the rule that drops it, if one does
   */
  public record Judged(Row clip, int parts, ClipSpan span, @Nullable KeepRule failed)
      implements Serializable {}

  private static final Predicate<PluginInstance<Extractor<?>>> OF_SOURCE =
      plugin -> !Extractors.needsStoredFrames(plugin);

  private final VideoWorker worker;
  private final Curation curation;
  private final SampledVideo sampled;
  private final @Nullable Share share;
  private final RowShapes shapes;
  private final MemoryBudget budget = new MemoryBudget();
  private final HeldFrames frames;

  private final ReportBuilder report;

  private Pass(VideoWorker worker, SampledVideo sampled, @Nullable Share share) {
    this.worker = worker;
    this.sampled = sampled;
    this.share = share;
    curation = worker.settings().curation();
    shapes = new RowShapes(sampled, worker.settings());
    frames = new HeldFrames(sampled, worker.deadline(), budget);

    report = new ReportBuilder(sampled, shapes);
  }

  /** Opens a piece's video, which must be as it was when it was planned. */
  public static Pass over(Piece piece, VideoWorker worker) throws VideoException, IOException {
    worker.deadline().allowForPixels(piece.share().cost());
    SampledVideo sampled = new SampledVideo(piece.request(), worker);
    if (!piece
        .fingerprint()
        .equals(sampled.file().fingerprint(piece.request(), piece.fingerprint()))) {
      throw new IOException("it changed after it was planned");
    }
    if (!piece.share().plan().digest().equals(sampled.digest())) {
      throw sampled.recipe().sampler().blame("gave another plan when it was asked again");
    }
    return new Pass(worker, sampled, piece.share());
  }

  /** Opens a whole video that was not planned. */
  public static Pass over(VideoRequest request, VideoWorker worker)
      throws VideoException, IOException {
    SampledVideo sampled = new SampledVideo(request, worker);
    long pictures = sampled.video().picturesToDecode(sampled.framesOf(sampled.clipsOrCandidates()));
    worker.deadline().allowForPixels(pictures * sampled.info().size().area());
    return new Pass(worker, sampled, null);
  }

  /** Hands over the rows of the clips that are kept, in order. */
  public DecodeReport rows(Task.Output<Row> output) throws VideoException, IOException {
    Outbox<Row> outbox = new Outbox<>(budget, output);
    try (Extractors ofSource = outsideOfRules(OF_SOURCE);
        Extractors ofStored = outsideOfRules(OF_SOURCE.negate());
        FrameResizer resizer = new FrameResizer(sampled.recipe());
        RowBuffers rows =
            new RowBuffers(
                worker.settings(),
                shapes,
                budget,
                resizer,
                new SideTensors(sampled, worker),
                outbox)) {
      fillKeptClips(clip -> rows.of(clip, ofSource, ofStored));
      outbox.finish();
    }
    return report.build();
  }

  /** Stops short of the resize, and hands over the frames of those clips at full size. */
  public DecodeReport frames(Task.Output<DecodedFrames> output) throws VideoException, IOException {
    Outbox<DecodedFrames> outbox = new Outbox<>(budget, output);
    try (Extractors ofSource = outsideOfRules(OF_SOURCE)) {
      CopyBuffers copies =
          new CopyBuffers(sampled, shapes, new SideTensors(sampled, worker), outbox);
      fillKeptClips(clip -> copies.of(clip, ofSource));
      outbox.finish();
    }
    return report.build();
  }

  /** Stops at the verdicts, and returns each clip with the values of its first view. */
  public List<Judged> verdicts() throws VideoException, IOException {
    List<Judged> clips = new ArrayList<>();
    sampleAndJudge(
        any -> true,
        (clip, failed) ->
            clips.add(
                new Judged(
                    new Row(clip.whole(), null, clip.valuesOf(clip.whole())).light(),
                    shapes.parts(clip.clip(), clip.whole()).size(),
                    shapes.span(clip.clip()),
                    failed.orElse(null))));
    if (clips.isEmpty()) {
      throw DecodeReport.whyEmpty(List.of(report.build()));
    }
    return clips;
  }

  /** Decodes what the piece's clips need and makes nothing of it, to find damage beforehand. */
  public void rehearse() throws VideoException, IOException {
    try (Extractors none = new Extractors(worker, any -> false)) {
      Stage read =
          new Stage(frames, HeldFrames.Need.PIXELS, budget, clip -> List.of(none.on(clip)));
      sampleAndJudge(
          any -> false,
          (clip, failed) -> {
            read.offer(clip);
            if (worker.readsSound()) {
              clip.sound()
                  .get()
                  .read(worker.settings().storedSound().orElse(Audio.USUAL), stretch -> {});
            }
          });
      read.finish();
    } catch (VideoException e) {
      throw located(e);
    }
  }

  private Extractors outsideOfRules(Predicate<PluginInstance<Extractor<?>>> which)
      throws VideoException, IOException {
    return new Extractors(worker, which.and(plugin -> !curation.judgesBy(plugin)));
  }

  private void fillKeptClips(Stage.Work buffers) throws VideoException, IOException {
    Stage fill = new Stage(frames, HeldFrames.Need.PIXELS, budget, buffers);
    try {
      sampleAndJudge(
          curation::judgesBy,
          (clip, failed) -> {
            if (failed.isPresent()) {
              report.dropped(clip, failed.get());
            } else {
              report.kept(clip);
              fill.offer(clip);
            }
          });
      fill.finish();
    } catch (VideoException e) {
      throw located(e);
    }
  }

  /** Says which part of a film a failure has cost. */
  private VideoException located(VideoException cause) throws VideoException, IOException {
    if (share == null || share.isWhole() || !sampled.hasSections()) {
      return cause;
    }
    IntSummaryStatistics span = share.units().stream().summaryStatistics();
    VideoInfo video = sampled.video().info();
    return new VideoException(
        cause.reason(),
        "in the piece from %s to %s, %s"
            .formatted(
                Words.duration(video.timestamp(sampled.offset() + span.getMin())),
                Words.duration(video.end(sampled.offset() + span.getMax())),
                cause.getMessage()),
        cause);
  }

  private void sampleAndJudge(
      Predicate<PluginInstance<Extractor<?>>> which, Judgement.Receiver next)
      throws VideoException, IOException {
    List<Field> stored = worker.settings().schema().fields();
    try (Extractors judges = new Extractors(worker, which.and(OF_SOURCE));
        Extractors ofStored = new Extractors(worker, which.and(OF_SOURCE.negate()));
        FrameResizer resizer = new FrameResizer(sampled.recipe())) {
      Function<PlannedClip, Judgement> judgement =
          clip ->
              new Judgement(
                  clip,
                  judges.on(clip),
                  IntStream.range(0, clip.resize().views().size())
                      .mapToObj(view -> new InView(ofStored.on(clip), resizer, clip.resize(), view))
                      .toList(),
                  curation,
                  stored,
                  next);
      HeldFrames.Need need =
          ofStored.isEmpty() ? HeldFrames.Need.PREVIEWS : HeldFrames.Need.PIXELS_TO_JUDGE;
      Stage judge = new Stage(frames, need, budget, clip -> List.of(judgement.apply(clip)));
      PlannedClip.Receiver receiver =
          clip -> {
            report.sampled(clip);
            if (judges.seeFrames() || ofStored.seeFrames()) {
              judge.offer(clip);
            } else if (judges.isEmpty()) {
              next.accept(clip, Optional.empty());
            } else {
              // Sound alone decides, so no frame is decoded for a clip that is dropped.
              judgement.apply(clip).finish();
            }
          };
      sampleAndCrop(judges, receiver);
      judge.finish();
    }
  }

  private void sampleAndCrop(Extractors judges, PlannedClip.Receiver next)
      throws VideoException, IOException {
    if (!worker.settings().cropBorders()) {
      sample(judges.seeFrames() ? Optional.of(judges::preview) : Optional.empty(), next);
      return;
    }
    Cropping cropping = new Cropping(frames, budget, shapes, next);
    sample(Optional.of(frame -> cropping.preview(frame, judges)), cropping::offer);
    cropping.finish();
  }

  private void sample(Optional<HeldFrames.Receiver> previewer, PlannedClip.Receiver next)
      throws VideoException, IOException {
    new Sampling(sampled, shapes, frames, previewer, worker.deadline(), report, next).run(share);
  }

  @Override
  public void close() {
    frames.close();
  }
}
