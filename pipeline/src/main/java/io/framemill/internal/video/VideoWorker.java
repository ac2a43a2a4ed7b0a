package io.framemill.internal.video;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.parquet.ParquetCells;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** What a reader keeps on the thread that reads for it: the clock and the latest file. */
public final class VideoWorker implements AutoCloseable {
  private final ClipSettings settings;
  private final Deadline deadline;
  private final IntSupplier threads;

  private final ParquetCells parquetCells;
  private final boolean readsSound;

  private @Nullable VideoFile file;
  private volatile CoreUse core = CoreUse.ALONE;

  public VideoWorker(ClipSettings settings, Deadline deadline, IntSupplier threads) {
    this.settings = settings;
    this.deadline = deadline;
    this.threads = threads;
    parquetCells = new ParquetCells(settings.storage());
    Thread.currentThread().setContextClassLoader(settings.catalog().loader());
    readsSound = settings.readsSound();
  }

  public ClipSettings settings() {
    return settings;
  }

  public Deadline deadline() {
    return deadline;
  }

  public boolean readsSound() {
    return readsSound;
  }

  ParquetCells parquetCells() {
    return parquetCells;
  }

  /** Sets who is told of the use of the core from now on. */
  public void reportTo(CoreUse use) {
    core = use;
  }

  public CoreUse core() {
    return core;
  }

  /** Returns a request's file, which is looked up unless the last request had it too. */
  public VideoFile fileOf(VideoRequest request, boolean toRead) throws VideoException, IOException {
    if (file == null || !file.serves(request.location())) {
      closeFile();
      file = new VideoFile(request.location(), toRead, this);
    }
    file.allowTime();
    return file;
  }

  /** Passes over what is missing, and stops at any other fault, which may be slow to repeat. */
  public Map<String, Fingerprint> fingerprints(
      List<VideoRequest> requests, Map<String, Fingerprint> stored) throws VideoException {
    Map<String, Fingerprint> found = new HashMap<>();
    for (VideoRequest request : requests) {
      deadline.check();
      deadline.restart();
      try {
        found.put(
            request.id(),
            fileOf(request, false).fingerprint(request, requireNonNull(stored.get(request.id()))));
      } catch (VideoException | IOException | UsageException e) {
        if (!(e instanceof NoSuchFileException)) {
          break;
        }
      }
    }
    return found;
  }

  /** Returns the options for a decoder, which may have another behind it. */
  DecodeOptions options(boolean hasFallback) {
    return new Options(
        settings.hdr(), settings.squarePixels(), settings.salvage(), hasFallback, this);
  }

  private record Options(
      Hdr hdr, boolean squarePixels, boolean salvage, boolean hasFallback, VideoWorker worker)
      implements DecodeOptions {
    @Override
    public boolean evenWidth() {
      return worker.settings.encoding().isForViewing();
    }

    @Override
    public boolean deinterlace() {
      return worker.settings.deinterlace();
    }

    @Override
    public boolean overWhite() {
      return worker.settings.recipe(Map.of()).resizer().instance().laysOverWhite();
    }

    @Override
    public boolean sound() {
      return worker.readsSound;
    }

    @Override
    public int threads() {
      return worker.threads.getAsInt();
    }

    @Override
    public boolean automatic() {
      return worker.settings.decoders().isEmpty();
    }

    @Override
    public void releaseCore() {
      worker.core.leftForDevice();
    }

    @Override
    public boolean borrowIdleCore() {
      return worker.core.borrowIdleCore() || worker.deadline.isHalfGone();
    }

    @Override
    public boolean expired() {
      return worker.deadline.expired();
    }
  }

  public void closeFile() throws IOException {
    try (VideoFile last = file) {
      file = null;
    }
  }

  @Override
  public void close() throws IOException {
    try (parquetCells) {
      closeFile();
    }
  }
}
