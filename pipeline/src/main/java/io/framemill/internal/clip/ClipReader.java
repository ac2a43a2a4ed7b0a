package io.framemill.internal.clip;

import io.framemill.internal.Sink;
import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.format.ShardFormat;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.isolate.Supervisor;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.isolate.WorkerSetup;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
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
  public record Description(VideoInfo info, String decoder) implements Serializable {}

  /**
   * A clip without its pixels.
   *
   * @param whole its header, in its first view and not yet cut into parts
   * @param failed the rule that drops it, if one does
   */
  public record Sampled(RowHeader whole, @Nullable KeepRule failed) implements Serializable {}

  private final Supervisor<ClipWorker> supervisor;
  private final RequestRunner runner;

  /**
   * Starts a reader.
   *
   * @param isolated whether videos are read in a child process
   * @param laterStep names its step of a pipeline, if readers of earlier steps may wait for that
   */
  public ClipReader(ClipSettings settings, boolean isolated, @Nullable String laterStep) {
    this(
        new Supervisor<>(
            new WorkerSetup<>(
                (deadline, threads) -> new ClipWorker(settings, deadline, threads),
                settings.timeoutSeconds(),
                4 * settings.maxRecordMiB(),
                laterStep),
            isolated));
  }

  public ClipReader(ClipSettings settings, boolean isolated) {
    this(settings, isolated, null);
  }

  private ClipReader(Supervisor<ClipWorker> supervisor) {
    this.supervisor = supervisor;
    runner = new RequestRunner(supervisor);
  }

  /** Returns a second reader, for the time in which this one leaves its core idle. */
  ClipReader another() {
    return new ClipReader(supervisor.another());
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
    DecodeReport report = read(Piece.whole(request), rows);
    if (report.rows() == 0) {
      throw new VideoException(Reason.DROPPED, DecodeReport.allDropped(List.of(report)));
    }
    return report;
  }

  /** Hands over the rows of a piece, in order. */
  public DecodeReport read(Piece piece, Sink<Row> rows) throws VideoException, IOException {
    return runner.read(piece.request(), (worker, out) -> fill(piece, worker, out), rows);
  }

  /** The same, in this process, and tells when the decoder leaves the core to others. */
  DecodeReport read(Piece piece, Sink<Row> rows, Runnable coreReleased)
      throws VideoException, IOException {
    return runner.read(
        piece.request(),
        (worker, out) -> {
          worker.onCoreReleased(coreReleased);
          return fill(piece, worker, out);
        },
        rows);
  }

  private static DecodeReport fill(Piece piece, ClipWorker worker, Task.Output<Row> rows)
      throws VideoException, IOException {
    try (PieceDecoder decoder = new PieceDecoder(piece, worker);
        RowMaker maker = new RowMaker(decoder, worker.settings())) {
      maker.makeAll(rows);
      return decoder.report();
    }
  }

  /** Does the first half of {@link #read}: hands over a piece's frames at full size. */
  public DecodeReport decode(Piece piece, Sink<DecodedFrames> frames)
      throws VideoException, IOException {
    return runner.read(
        piece.request(),
        (worker, out) -> {
          try (PieceDecoder decoder = new PieceDecoder(piece, worker)) {
            DecodedFrames.decodeAll(decoder, out);
            return decoder.report();
          }
        },
        frames);
  }

  /** Does the second half of {@link #read}: returns the frames resized, once for each view. */
  public List<ResizedFrames> resize(DecodedFrames frames) throws VideoException, IOException {
    return supervisor.call((worker, none) -> ResizedFrames.of(frames, worker));
  }

  public Description describe(VideoRequest request) throws VideoException, IOException {
    return call(
        request,
        (worker, none) -> {
          OpenVideo video = worker.fileOf(request, true).open();
          return new Description(video.info(), video.decoder());
        });
  }

  /** Returns each of a video's clips, those that are dropped too. */
  public List<Sampled> clips(VideoRequest request) throws VideoException, IOException {
    return call(
        request,
        (worker, none) -> {
          List<PieceDecoder.Planned> clips = new ArrayList<>();
          try (PieceDecoder decoder = new PieceDecoder(Piece.whole(request), worker)) {
            decoder.forEachClip(clips::add);
          }
          return clips.stream()
              .map(
                  clip ->
                      new Sampled(
                          clip.measurement().addTo(clip.whole()),
                          clip.measurement().failedRule().orElse(null)))
              .toList();
        });
  }

  /** Opens a video, asks the sampler for its clips, and says what those come to. */
  public Estimate estimate(VideoRequest request, ShardFormat format)
      throws VideoException, IOException {
    return call(
        request,
        (worker, none) ->
            Pricing.estimate(new SampledVideo(request, worker), worker.settings(), format));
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
   * @param stored the dataset's fingerprint of this video, which may spare reading or be of an
   *     older form
   * @param toRead whether the video is likely to be opened next
   */
  public Fingerprint fingerprint(VideoRequest request, Fingerprint stored, boolean toRead)
      throws VideoException, IOException {
    return runner.lookUp(
        request, (worker, none) -> worker.fileOf(request, toRead).fingerprint(request, stored));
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

  private <R> R call(VideoRequest request, Task<ClipWorker, Void, R> task)
      throws VideoException, IOException {
    return runner.read(request, task, none -> {});
  }

  /** Returns whether a failure may pass, so that the next run tries again without being asked. */
  public static boolean mayPass(@Nullable Reason reason) {
    return reason == Reason.IO || reason == Reason.TIMEOUT;
  }

  /** Returns whether a video has killed its child process. */
  public boolean sawCrash() {
    return supervisor.sawCrash();
  }

  @Override
  public void close() {
    supervisor.close();
  }
}
