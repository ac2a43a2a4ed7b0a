package io.framemill.plugins.nvdec;

import static java.util.Comparator.comparingInt;

import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.plugins.ffmpeg.VideoIndex;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Lends each read a session: its place on one of the machine's GPUs. The GPU comes first. The CPU
 * gets what a GPU cannot take, and what would wait here while a core has nothing else to do.
 */
final class GpuPool {
  /** A GPU that has a fitting decoder is chosen, unless it has so many more sessions in use. */
  private static final int HEAD_START_FOR_A_KEPT_DECODER = 3;

  /** A core decodes a smaller picture in less time than it takes to hand it to the driver. */
  private static final long LEAST_AREA = 100_000;

  /** A session that another process frees wakes nobody here. */
  private static final long POLL_MILLIS = 10;

  private final List<SharedGpu> gpus;
  private final Refusals<StreamKind> undecodable = new Refusals<>();
  private final Refusals<DecoderSetup> inexact = new Refusals<>();
  private final GpuUsage usage = new GpuUsage();

  /**
   * Makes a pool of one or more GPUs.
   *
   * @param locks the file by which other processes share the two limits on each GPU
   */
  GpuPool(List<Gpu> devices, int sessions, int keep, Optional<FileChannel> locks) {
    gpus =
        IntStream.range(0, devices.size())
            .mapToObj(
                number ->
                    new SharedGpu(
                        devices.get(number),
                        new Slots(locks, 2 * number, sessions),
                        new KeptDecoders(new Slots(locks, 2 * number + 1, keep))))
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
  GpuSession lend(VideoIndex index, DecodeOptions options) throws VideoException {
    DecoderSetup setup = index.setup();
    if (!setup.kind().isExactOnGpu() || index.display().interlaced()) {
      throw GpuFaults.inexact(
          "it is " + (index.display().interlaced() ? "interlaced " : "") + setup.kind());
    }
    if (Arrays.stream(index.order().packetOfFrame()).anyMatch(packet -> packet < 0)) {
      throw GpuFaults.inexact("its frames cannot be traced to their packets");
    }
    if (index.salvaged().isPresent()) {
      throw GpuFaults.salvaged();
    }
    if (options.hasFallback()) {
      undecodable.check(setup.kind());
    }
    boolean mayChoose = options.automatic() && options.hasFallback();
    if (mayChoose) {
      inexact.check(setup);
      if (setup.kind().size().area() < LEAST_AREA) {
        throw GpuFaults.cheaperOnCpu("the pictures are small");
      }
    }
    GpuUsage.Clock clock = usage.startClock();
    while (true) {
      if (mayChoose && queuesForNewDecoder(setup) && options.borrowIdleCore()) {
        throw GpuFaults.cheaperOnCpu("a core was idle, and the GPU was busy making decoders");
      }
      Optional<GpuSession> session = freeSession(setup, clock);
      if (session.isPresent()) {
        return session.get();
      }
      if (options.hasFallback() && options.borrowIdleCore()) {
        throw GpuFaults.cheaperOnCpu("every session of the GPU was busy");
      }
      awaitSession(options);
    }
  }

  private boolean queuesForNewDecoder(DecoderSetup setup) {
    return usage.decodersBeingMade() > 0 && gpus.stream().noneMatch(gpu -> gpu.kept().has(setup));
  }

  private synchronized Optional<GpuSession> freeSession(DecoderSetup setup, GpuUsage.Clock clock) {
    for (SharedGpu gpu : bestFirst(setup)) {
      Optional<Slots.Lease> slot = gpu.sessions().take(1);
      if (slot.isPresent()) {
        return Optional.of(new GpuSession(this, gpu, slot.get(), setup, clock));
      }
    }
    return Optional.empty();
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
  private synchronized void awaitSession(DecodeOptions options) throws VideoException {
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
