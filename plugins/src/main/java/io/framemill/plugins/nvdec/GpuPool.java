package io.framemill.plugins.nvdec;

import static java.util.Comparator.comparingInt;

import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.ffmpeg.VideoIndex;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides which reads the machine's GPUs take, and lends each a session: its place on one. */
final class GpuPool {
  /** A GPU that has a fitting decoder is chosen, unless it has so many more sessions in use. */
  private static final int HEAD_START_FOR_A_KEPT_DECODER = 3;

  /** While the cores are busy, a session is worth this wait. Long videos may hold them all. */
  private static final Duration MAX_WAIT_WITH_FALLBACK = Duration.ofSeconds(1);

  /** One video gets one engine, which is as fast as about four cores that work apart. */
  private static final int THREADS_THAT_OUTRUN_AN_ENGINE = 8;

  /** A session that another process frees wakes nobody here. */
  private static final long POLL_MILLIS = 10;

  private final List<SharedGpu> gpus;
  private final boolean sessionsCanFillCores;
  private final GpuPayoff payoff;
  private final Refusals<StreamKind> undecodable = new Refusals<>();
  private final Refusals<DecoderSetup> inexact = new Refusals<>();
  private final GpuUsage usage = new GpuUsage();

  /**
   * Makes a pool of one or more GPUs.
   *
   * @param locks the file by which other processes share the two limits on each GPU
   */
  GpuPool(List<Gpu> devices, int sessions, int keep, Optional<FileChannel> locks, int cores) {
    sessionsCanFillCores = (long) sessions * devices.size() >= cores;
    payoff = new GpuPayoff(keep);
    gpus =
        IntStream.range(0, devices.size())
            .mapToObj(
                number ->
                    new SharedGpu(
                        devices.get(number),
                        new Slots(locks, 2 * number, sessions),
                        new KeptDecoders(new Slots(locks, 2 * number + 1, keep)),
                        new GpuCapacity()))
            .toList();
  }

  GpuUsage usage() {
    return usage;
  }

  /** Returns the kinds of which no picture came out. */
  Refusals<StreamKind> undecodable() {
    return undecodable;
  }

  /** Returns the setups whose pictures came out, but could not be used. Each cost a decoder. */
  Refusals<DecoderSetup> inexact() {
    return inexact;
  }

  /** Lends a session for a read, or declines it. Without a fallback it waits for one. */
  GpuSession lend(VideoIndex index, int[] frames, DecodeOptions options) throws VideoException {
    DecoderSetup setup = index.setup();
    if (!setup.kind().isExactOnGpu() || index.display().interlaced()) {
      throw GpuFaults.inexact(
          "it is " + (index.display().interlaced() ? "interlaced " : "") + setup.kind());
    }
    if (index.salvaged().isPresent()) {
      throw GpuFaults.salvaged();
    }
    if (options.hasFallback()) {
      undecodable.check(setup.kind());
    }
    double saving = GpuPayoff.saving(index, frames);
    GpuUsage.Clock clock = usage.startClock();
    synchronized (this) {
      if (options.automatic() && options.hasFallback()) {
        declineIfCpuIsCheaper(setup, saving, options.threads());
      }
      long start = System.nanoTime();
      while (true) {
        for (SharedGpu gpu : bestFirst(setup)) {
          Optional<Slots.Lease> slot = gpu.sessions().take(1);
          if (slot.isPresent()) {
            return new GpuSession(this, gpu, slot.get(), setup, saving, clock);
          }
        }
        awaitSession(options, start);
      }
    }
  }

  private void declineIfCpuIsCheaper(DecoderSetup setup, double saving, int threads)
      throws DeclinedException {
    inexact.check(setup);
    if (saving <= 0) {
      throw GpuFaults.cheaperOnCpu("the pictures are small");
    }
    if (threads >= THREADS_THAT_OUTRUN_AN_ENGINE) {
      throw GpuFaults.cheaperOnCpu("many cores had nothing else to do");
    }
    if (usage.coresAreFree()
        && gpus.stream().allMatch(gpu -> gpu.capacity().isFullWith(gpu.load()))) {
      throw GpuFaults.cheaperOnCpu("the GPU's engines were full and a core was free");
    }
    if (gpus.stream().noneMatch(gpu -> gpu.kept().has(setup))
        && !payoff.repaysNewDecoder(setup, saving, usage.decodersBeingMade())) {
      throw GpuFaults.cheaperOnCpu("there was too little to decode to repay a new decoder");
    }
  }

  private List<SharedGpu> bestFirst(DecoderSetup setup) {
    if (gpus.size() == 1) {
      return gpus;
    }
    // Loads change, so they are taken before the sort.
    return gpus.stream()
        .map(
            it ->
                Map.entry(
                    it, it.load() - (it.kept().has(setup) ? HEAD_START_FOR_A_KEPT_DECODER : 0)))
        .sorted(comparingInt(Map.Entry::getValue))
        .map(Map.Entry::getKey)
        .toList();
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private synchronized void awaitSession(DecodeOptions options, long sinceNanos)
      throws VideoException {
    if (options.hasFallback()
        && (!sessionsCanFillCores
            || usage.coresAreFree()
            || System.nanoTime() - sinceNanos > MAX_WAIT_WITH_FALLBACK.toNanos())) {
      throw GpuFaults.cheaperOnCpu("every session of the GPU was busy");
    }
    options.checkDeadline();
    try {
      wait(POLL_MILLIS);
    } catch (InterruptedException e) {
      throw GpuFaults.stopped(e);
    }
  }

  synchronized void sessionEnded() {
    notifyAll();
  }
}
