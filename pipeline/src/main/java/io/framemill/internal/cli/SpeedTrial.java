package io.framemill.internal.cli;

import io.framemill.internal.Daemons;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.reader.ReadAhead;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.CountingStream;
import io.framemill.internal.shard.ParquetFormat;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times the work of a job without Beam or a disk: on every core, videos are planned, read and
 * written to nowhere, a shard at a time. The list of videos is gone through as often as it takes.
 */
final class SpeedTrial {
  private static final int VIDEOS_A_SHARD = 16;
  private static final ShardFormat FORMAT = new ParquetFormat();

  /**
   * What was done while the clock ran.
   *
   * @param served how many videos each decoder served
   * @param fallback why a decoder last passed a video on, if one did
   * @param failure why a video last failed, if one did
   */
  record Result(
      double seconds,
      double busyCores,
      Map<String, Integer> served,
      @Nullable String fallback,
      @Nullable String failure) {
    double videosASecond() {
      return served.values().stream().mapToInt(count -> count).sum() / seconds;
    }
  }

  private final ClipSettings settings;
  private final boolean isolate;
  private final List<VideoRequest> videos;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final AtomicInteger nextVideo = new AtomicInteger();
  private final Semaphore ended = new Semaphore(0);
  private final Map<String, Integer> served = new TreeMap<>();
  private @Nullable String fallback;
  private @Nullable String failure;
  private volatile boolean stopped;

  SpeedTrial(ClipSettings settings, boolean isolate, List<VideoRequest> videos) {
    this.settings = settings;
    this.isolate = isolate;
    this.videos = videos;
  }

  /** Warms up for half of {@code time}, and then measures for at least that long. */
  Result run(Duration time) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(cores, Daemons.named("trial"));
    try {
      List<Future<?>> workers = new ArrayList<>();
      for (int core = 0; core < cores; core++) {
        workers.add(threads.submit(this::work));
      }
      letRun(time.dividedBy(2));
      Result result = measure(time);
      stopped = true;
      for (Future<?> worker : workers) {
        worker.get();
      }
      return result;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the trial was stopped");
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }

  private Result measure(Duration time) throws InterruptedException {
    synchronized (this) {
      served.clear();
      fallback = null;
    }
    long start = System.nanoTime();
    long cpuBefore = cpuNanos();
    letRun(time);
    double nanos = System.nanoTime() - start;
    double busyCores = (cpuNanos() - cpuBefore) / nanos;
    synchronized (this) {
      return new Result(nanos / 1e9, busyCores, new TreeMap<>(served), fallback, failure);
    }
  }

  /** Long videos need more time, since only those that end are counted. */
  private void letRun(Duration time) throws InterruptedException {
    if (!stopped) {
      ended.drainPermits();
      Thread.sleep(time.toMillis());
      ended.acquire(2 * cores);
    }
  }

  private static long cpuNanos() {
    ProcessHandle self = ProcessHandle.current();
    return Stream.concat(Stream.of(self), self.children())
        .mapToLong(process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }

  private boolean work() throws IOException {
    try {
      while (!stopped) {
        try (ClipReader reader = new ClipReader(settings, isolate)) {
          write(reader, plan(reader));
        }
      }
      return true;
    } finally {
      // After a fault, nobody must wait for this thread's videos.
      stopped = true;
      ended.release(2 * cores);
    }
  }

  private List<Piece> plan(ClipReader reader) throws IOException {
    List<Piece> pieces = new ArrayList<>();
    for (int count = 0; count < VIDEOS_A_SHARD && !stopped; count++) {
      VideoRequest video = videos.get(Math.floorMod(nextVideo.getAndIncrement(), videos.size()));
      try {
        Fingerprint fingerprint = reader.fingerprint(video, Fingerprint.NONE, true);
        Estimate plan = reader.survey(video, FORMAT).plan();
        pieces.add(new Piece(video, fingerprint, Share.whole(plan)));
      } catch (VideoException e) {
        note(video.named(e));
      }
    }
    return pieces;
  }

  private void write(ClipReader reader, List<Piece> pieces) throws IOException {
    ShardFormat.Writer shard =
        FORMAT.writer(new CountingStream(OutputStream.nullOutputStream()), settings.schema());
    try (ReadAhead reads = new ReadAhead(reader, pieces)) {
      for (int piece = 0; piece < pieces.size() && !stopped; piece++) {
        try {
          note(reads.read(piece, shard::write));
        } catch (VideoException e) {
          note(pieces.get(piece).request().named(e));
        }
      }
    }
    shard.finish();
  }

  private synchronized void note(DecodeReport report) {
    served.merge(report.decoder(), 1, Integer::sum);
    fallback = report.fallback() == null ? fallback : report.fallback();
    ended.release();
  }

  private synchronized void note(VideoException cause) {
    failure = cause.getMessage();
    ended.release();
  }
}
