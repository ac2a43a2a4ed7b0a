package io.framemill.internal.reader;

import io.framemill.internal.Sink;
import io.framemill.internal.isolate.Supervisor;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.isolate.WorkerSetup;
import io.framemill.internal.pass.DecodedFrames;
import io.framemill.internal.pass.Pass;
import io.framemill.internal.pass.ResizedFrames;
import io.framemill.internal.pass.ResizedView;
import io.framemill.internal.plugin.OpenPlugins;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimator;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.video.CoreUse;
import io.framemill.internal.video.FileVersion;
import io.framemill.internal.video.Fingerprint;
import io.framemill.internal.video.OpenVideo;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads videos: a request in, rows or a failure out. Everything that Framemill does with a video
 * goes through this class. No video can hang its caller, nor, if it is isolated, crash the process.
 *
 * <p>It keeps the latest file open, so requests for one file should follow each other. One thread
 * uses it. Each method throws {@link VideoException} if the video failed, and {@link IOException}
 * only if the caller's sink did, or the job was stopped.
 */
public final class ClipReader implements AutoCloseable {
  /** What a decoder says of a whole file. */
  public record Description(VideoInfo info, List<SoundTrack> soundTracks, String decoder)
      implements Serializable {}

  private final Supervisor<VideoWorker> supervisor;
  private final RequestRunner runner;
  private final ClipSettings settings;
  private final OpenPlugins.Lease extractors = OpenPlugins.lease();

  /**
   * Starts a reader.
   *
   * @param isolated whether videos are read in a child process
   * @param laterStep names its step of a pipeline, if readers of earlier steps may wait for that
   */
  public ClipReader(ClipSettings settings, boolean isolated, @Nullable String laterStep) {
    this(
        settings,
        new Supervisor<>(
            new WorkerSetup<>(
                (deadline, threads) -> new VideoWorker(settings, deadline, threads),
                settings.timeoutSeconds(),
                4 * settings.maxRecordMiB(),
                laterStep),
            isolated));
  }

  public ClipReader(ClipSettings settings, boolean isolated) {
    this(settings, isolated, null);
  }

  private ClipReader(ClipSettings settings, Supervisor<VideoWorker> supervisor) {
    this.settings = settings;
    this.supervisor = supervisor;
    runner = new RequestRunner(supervisor);
  }

  /** Returns a second reader, for the time in which this one leaves its core idle. */
  ClipReader another() {
    return new ClipReader(settings, supervisor.another());
  }

  boolean isIsolated() {
    return supervisor.isIsolated();
  }

  boolean hasOpen(VideoRequest request) {
    return runner.wasLatest(request);
  }

  /** Hands over all rows of a video, in order. */
  public DecodeReport read(VideoRequest request, Sink<Row> rows)
      throws VideoException, IOException {
    DecodeReport report =
        runner.read(
            request,
            (worker, out) -> {
              try (Pass pass = Pass.over(request, worker)) {
                return pass.rows(out);
              }
            },
            rows);
    if (report.rows() == 0) {
      throw DecodeReport.whyEmpty(List.of(report));
    }
    return report;
  }

  /** Hands over the rows of a piece, in order. */
  public DecodeReport read(Piece piece, Sink<Row> rows) throws VideoException, IOException {
    return runner.read(piece.request(), (worker, out) -> fill(piece, worker, out), rows);
  }

  /** The same, in this process, and tells when the decoder leaves the core to others. */
  DecodeReport read(Piece piece, Sink<Row> rows, CoreUse core) throws VideoException, IOException {
    return runner.read(
        piece.request(),
        (worker, out) -> {
          worker.reportTo(core);
          return fill(piece, worker, out);
        },
        rows);
  }

  private static DecodeReport fill(Piece piece, VideoWorker worker, Task.Output<Row> rows)
      throws VideoException, IOException {
    try (Pass pass = Pass.over(piece, worker)) {
      return pass.rows(rows);
    }
  }

  /** Fails if a piece does not decode. */
  public void rehearse(Piece piece) throws VideoException, IOException {
    call(
        piece.request(),
        (worker, none) -> {
          try (Pass pass = Pass.over(piece, worker)) {
            pass.rehearse();
            return true;
          }
        });
  }

  /** Does the first part of {@link #read}: hands over a piece's frames at full size. */
  public DecodeReport decode(Piece piece, Sink<DecodedFrames> frames)
      throws VideoException, IOException {
    return runner.read(
        piece.request(),
        (worker, out) -> {
          try (Pass pass = Pass.over(piece, worker)) {
            return pass.frames(out);
          }
        },
        frames);
  }

  /** Does the next part of {@link #read}: returns the frames resized, once for each view. */
  public List<ResizedFrames> resize(DecodedFrames frames) throws VideoException, IOException {
    return supervisor.call((worker, none) -> ResizedFrames.of(frames, worker));
  }

  /** Returns the values of a view's stored frames, which is what follows {@link #resize}. */
  public List<Value> extract(ResizedView view) throws VideoException, IOException {
    boolean needed =
        settings.curation().extractors(settings.catalog()).stream()
            .anyMatch(settings.curation()::runsAfterResize);
    return needed ? supervisor.call((worker, none) -> view.extract(worker)) : List.of();
  }

  public Description describe(VideoRequest request) throws VideoException, IOException {
    return call(
        request,
        (worker, none) -> {
          OpenVideo video = worker.fileOf(request, true).open();
          return new Description(video.info(), video.soundTracks(), video.decoder());
        });
  }

  /** Returns each of a video's clips, those that are dropped too. */
  public List<Pass.Judged> clips(VideoRequest request) throws VideoException, IOException {
    return call(
        request,
        (worker, none) -> {
          try (Pass pass = Pass.over(request, worker)) {
            return pass.verdicts();
          }
        });
  }

  /** Opens a video, asks the sampler for its clips, and says what those come to. */
  public Survey survey(VideoRequest request, ShardFormat format)
      throws VideoException, IOException {
    return call(
        request,
        (worker, none) ->
            Estimator.survey(new SampledVideo(request, worker), worker.settings(), format));
  }

  /** Returns the first of some places for a request's file at which there is something. */
  public Optional<String> locate(VideoRequest request, List<String> candidates)
      throws VideoException, IOException {
    int found =
        runner.lookUp(
            request, (worker, none) -> worker.settings().storage().firstPresent(candidates));
    return found < 0 ? Optional.empty() : Optional.of(candidates.get(found));
  }

  /**
   * Returns what changes when a request does, or one of its files.
   *
   * @param stored the dataset's fingerprint of this video, which may spare reading
   * @param toRead whether the video is likely to be opened next
   */
  public Fingerprint fingerprint(VideoRequest request, Fingerprint stored, boolean toRead)
      throws VideoException, IOException {
    return runner.lookUp(
        request, (worker, none) -> worker.fileOf(request, toRead).fingerprint(request, stored));
  }

  /** Returns the versions of a request's files, without reading any. */
  public List<FileVersion> versions(VideoRequest request) throws VideoException, IOException {
    return runner.lookUp(
        request, (worker, none) -> worker.fileOf(request, false).versions(request));
  }

  /**
   * Returns many fingerprints by id, at less cost than one by one, but may leave any of them out.
   */
  public Map<String, Fingerprint> fingerprints(
      List<VideoRequest> requests, Map<String, Fingerprint> stored) throws IOException {
    runner.closeLatest();
    try {
      return requests.isEmpty()
          ? Map.of()
          : supervisor.call((worker, none) -> worker.fingerprints(requests, stored));
    } catch (VideoException e) {
      return Map.of();
    }
  }

  private <R> R call(VideoRequest request, Task<VideoWorker, Void, R> task)
      throws VideoException, IOException {
    return runner.read(request, task, none -> {});
  }

  /** Returns whether a video has killed its child process. */
  public boolean sawCrash() {
    return supervisor.sawCrash();
  }

  @Override
  public void close() {
    try (extractors) {
      supervisor.close();
    }
  }
}
