package io.framemill.plugins.nvdec;

import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.ffmpeg.FrameReader;
import io.framemill.plugins.ffmpeg.VideoIndex;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/**
 * A read on a GPU. A thread of its own feeds the engines and waits for them, a few pictures ahead
 * of the caller, which converts and resizes meanwhile.
 */
final class GpuRead implements AutoCloseable {
  private static final int PICTURES_AHEAD = 3;
  private static final long POLL_MILLIS = 50;

  /**
   * A caller that takes no picture for so long loses a scarce session, and gets another when it
   * goes on. It may hang, or be waiting for the very video that needs the session.
   */
  private static final Duration MAX_STALL = Duration.ofSeconds(2);

  private final GpuSession session;
  private final GpuDevice device;
  private final Quarantine quarantine;
  private final int[] frames;
  private final Thread caller = Thread.currentThread();
  private final Thread feeder;
  private final Queue<Picture> ready = new ArrayDeque<>();
  private boolean ended;
  private @Nullable Throwable failure;

  private GpuRead(
      GpuSession session,
      VideoIndex index,
      PacketCursor cursor,
      DecodeOptions options,
      int[] frames)
      throws VideoException, IOException {
    this.session = session;
    this.frames = frames;
    try {
      quarantine = new Quarantine(index);
      device = new GpuDevice(session, index.setup(), packet -> offer(quarantine.clearedBy(packet)));
      FrameReader reader = new FrameReader(index, cursor, device, options, frames, this::put);
      feeder = new Thread(() -> feed(reader), "framemill-gpu");
      feeder.setDaemon(true);
    } catch (Throwable e) {
      session.close();
      throw e;
    }
  }

  /** Hands over distinct, rising frames on the calling thread. */
  static void read(
      GpuPool pool,
      VideoIndex index,
      PacketCursor cursor,
      DecodeOptions options,
      int[] frames,
      FrameReader.Output output)
      throws VideoException, IOException {
    for (int done = 0; done < frames.length; ) {
      int[] rest = Arrays.copyOfRange(frames, done, frames.length);
      try (GpuRead read = new GpuRead(pool.lend(index, options), index, cursor, options, rest)) {
        read.start();
        options.releaseCore();
        done += read.deliver(output);
      }
    }
  }

  private void start() {
    try {
      feeder.start();
    } catch (OutOfMemoryError e) {
      device.close();
      throw e;
    }
  }

  private void feed(FrameReader reader) {
    Throwable thrown = null;
    try (device;
        quarantine) {
      reader.read();
      offer(quarantine.all());
    } catch (Throwable e) {
      thrown = e;
    }
    synchronized (this) {
      failure = thrown;
      ended = true;
      notifyAll();
    }
  }

  private void put(int frame, AVFrame decoded) throws VideoException {
    session.waitFor(GpuUsage.Wait.CORES);
    awaitRoom();
    session.waitFor(GpuUsage.Wait.ENGINES);
    quarantine.hold(frame, device.download(decoded));
  }

  private synchronized void offer(List<Picture> cleared) {
    if (ready.addAll(cleared)) {
      notifyAll();
    }
  }

  private synchronized void awaitRoom() {
    long start = System.nanoTime();
    try {
      while (ready.size() >= PICTURES_AHEAD) {
        if (device.isStopped()
            || (System.nanoTime() - start >= MAX_STALL.toNanos() && session.isScarce())) {
          throw new CancellationException();
        }
        wait(POLL_MILLIS);
        if (ready.size() >= PICTURES_AHEAD) {
          // A caller that is parked waits for its rows to be taken, and leaves the core idle.
          boolean works = caller.getState() == Thread.State.RUNNABLE;
          session.waitFor(works ? GpuUsage.Wait.CORES : GpuUsage.Wait.OUTPUT);
        }
      }
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }

  /** Returns how many frames were handed over: all, unless the session was given up. */
  private int deliver(FrameReader.Output output) throws VideoException, IOException {
    for (int done = 0; done < frames.length; done++) {
      try (Picture picture = take(done == frames.length - 1)) {
        if (picture == null) {
          return done;
        }
        output.accept(frames[done], picture.frame());
      }
    }
    return frames.length;
  }

  /** The last frame waits for the read's end, so that a late doubt still goes to the CPU. */
  private synchronized @Nullable Picture take(boolean last) throws VideoException, IOException {
    try {
      while (!ended && (last || ready.isEmpty())) {
        wait();
      }
    } catch (InterruptedException e) {
      throw GpuFaults.stopped(e);
    }
    if (last || ready.isEmpty()) {
      rethrowFailure();
    }
    notifyAll();
    return ready.poll();
  }

  private void rethrowFailure() throws VideoException, IOException {
    if (failure instanceof VideoException e) {
      throw e;
    } else if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure instanceof RuntimeException e && !(e instanceof CancellationException)) {
      throw e;
    }
  }

  /** Waits for the feeder whatever happens, since the caller goes on to close the file. */
  @Override
  public void close() {
    device.stop();
    synchronized (this) {
      notifyAll();
    }
    boolean interrupted = false;
    while (feeder.isAlive()) {
      try {
        feeder.join();
      } catch (InterruptedException e) {
        interrupted = true;
        feeder.interrupt();
      }
    }
    ready.forEach(Picture::close);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
