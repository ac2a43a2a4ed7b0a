package io.framemill.plugins.nvdec;

import io.framemill.plugins.ffmpeg.Codec;
import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.VideoException;
import java.time.Duration;
import java.util.Optional;

/** One read's place on a GPU, which tells the pool how that went. One thread uses it at a time. */
final class GpuSession implements AutoCloseable {
  private final GpuPool pool;
  private final SharedGpu gpu;
  private final Slots.Lease slot;
  private final DecoderSetup setup;
  private final GpuUsage.Clock clock;

  private Optional<Codec> kept;
  private int decodersAhead;
  private boolean awaitsNewDecoder;

  GpuSession(
      GpuPool pool, SharedGpu gpu, Slots.Lease slot, DecoderSetup setup, GpuUsage.Clock clock) {
    this.pool = pool;
    this.gpu = gpu;
    this.slot = slot;
    this.setup = setup;
    this.clock = clock;

    kept = gpu.kept().take(setup);
    decodersAhead = pool.usage().decodersBeingMade();
    awaitNewDecoder(kept.isEmpty());
    clock.waitFor(GpuUsage.Wait.FILE);
  }

  Gpu gpu() {
    return gpu.device();
  }

  /** Returns an earlier video's decoder, at most once. The caller makes a new one otherwise. */
  Optional<Codec> takeKept() throws VideoException {
    if (kept.isEmpty() && decodersAhead > 0) {
      // The driver would make this read wait as long, and a fitting decoder may come back first.
      waitFor(GpuUsage.Wait.NEW_DECODER);
      kept = gpu.kept().await(setup, KeptDecoders.TIME_TO_MAKE_ONE.multipliedBy(decodersAhead));
    }
    Optional<Codec> taken = kept;
    kept = Optional.empty();
    decodersAhead = 0;
    awaitNewDecoder(taken.isEmpty());
    pool.usage().countDecoder(taken.isPresent());
    return taken;
  }

  void keep(Codec codec) {
    gpu.kept().keep(setup, codec);
  }

  /** Notes what the read waits for from now on. Until its first picture, that is its decoder. */
  void waitFor(GpuUsage.Wait wait) {
    clock.waitFor(
        wait == GpuUsage.Wait.ENGINES && awaitsNewDecoder ? GpuUsage.Wait.NEW_DECODER : wait);
  }

  void gaveFirstPicture() {
    pool.undecodable().served(setup.kind());
    if (awaitsNewDecoder) {
      awaitNewDecoder(false);
      waitFor(GpuUsage.Wait.ENGINES);
    }
  }

  /** Returns the refusal for a picture that would not have the CPU's bytes. */
  DeclinedException inexact(String cause) {
    DeclinedException refusal = GpuFaults.inexact(cause);
    pool.inexact().refused(setup, refusal);
    return refusal;
  }

  void gaveAllFrames() {
    pool.inexact().served(setup);
  }

  /** Returns why the GPU did not serve: its memory, if that is full, or else the given cause. */
  DeclinedException explain(DeclinedException unlessFull) {
    DeclinedException cause = unlessFull;
    if (!gpu.device().hasRoomFor(setup.kind())) {
      gpu.kept().closeIdleFor(Duration.ZERO);
      cause = GpuFaults.outOfMemory();
    }
    if (awaitsNewDecoder) {
      pool.undecodable().refused(setup.kind(), cause);
    }
    return cause;
  }

  /** Returns whether another read would have to wait for this one's session. */
  boolean isScarce() {
    Optional<Slots.Lease> spare = gpu.sessions().take(1);
    spare.ifPresent(Slots.Lease::close);
    return spare.isEmpty();
  }

  private void awaitNewDecoder(boolean awaits) {
    pool.usage().addDecodersBeingMade(Boolean.compare(awaits, awaitsNewDecoder));
    awaitsNewDecoder = awaits;
  }

  @Override
  public void close() {
    clock.waitFor(GpuUsage.Wait.FILE);
    awaitNewDecoder(false);
    kept.ifPresent(this::keep);
    slot.close();
    pool.sessionEnded();
  }
}
