package io.framemill.internal.video;

import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.StoredFile;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Blob;
import io.framemill.spi.Reason;
import io.framemill.spi.Sound;
import io.framemill.spi.Source;
import io.framemill.spi.VideoException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A video's file, or its images: looked up once and opened once, however many requests name it. */
public final class VideoFile implements Traffic, Closeable {
  /** The default time limit allows for indexing by decoding, at this many bytes a second. */
  private static final double SLOWEST_BYTES_PER_SECOND = 50_000;

  private final VideoLocation location;
  private final VideoWorker worker;
  private final Storage storage;
  private final LongAdder bytesRead = new LongAdder();
  private final List<StoredFile> files = new ArrayList<>();
  private final Source source;
  private final Fingerprinter fingerprinter;
  private @Nullable OpenVideo video;
  private @Nullable VideoException refusal;
  private boolean openingFailed;

  VideoFile(VideoLocation location, boolean toRead, VideoWorker worker)
      throws VideoException, IOException {
    this.location = location;
    this.worker = worker;
    this.storage = worker.settings().storage();
    this.source =
        location.isNamed()
            ? new Source.Named(location.locations().get(0))
            : location.list() ? findImages() : find(location.locations().get(0), toRead);
    this.fingerprinter = new Fingerprinter(storage, this, files, source);
  }

  private Source findImages() throws VideoException, IOException {
    for (String image : location.locations()) {
      worker.deadline().check();
      files.add(blob(image));
    }
    return new Source.ImageList(List.copyOf(files));
  }

  private Source find(String path, boolean toRead) throws IOException {
    StoredFile file = lookUp(path, toRead);
    if (!file.info().folder()) {
      files.add(file);
      return new Source.File(file);
    }
    for (FileInfo inside : storage.list(path)) {
      files.add(storage.blob(inside, this));
    }
    return new Source.Folder(List.copyOf(files));
  }

  private StoredFile lookUp(String path, boolean toRead) throws IOException {
    FileInfo found = location.found();
    if (found != null && found.member() instanceof Member.InParquet cell) {
      return new StoredFile(found, () -> worker.parquetCells().open(cell, this));
    }
    if (toRead) {
      return found == null ? storage.findToRead(path, this) : storage.toRead(found, this);
    }
    return storage.blob(found == null ? storage.find(path, this) : found, this);
  }

  /** Looks up a file that goes with the video, such as a mask. */
  public StoredFile blob(String path) throws VideoException, IOException {
    FileInfo file = storage.find(path, this);
    if (file.folder()) {
      throw new VideoException(
          Reason.UNREADABLE, Locations.scrub(path) + " is a folder; name a file");
    }
    expect(file.size());
    return storage.blob(file, this);
  }

  /** Returns the files of a folder that goes with the video; empty if the path is a file's. */
  public Optional<List<Blob>> folder(String path) throws IOException {
    if (!storage.find(path, this).folder()) {
      return Optional.empty();
    }
    List<Blob> inside = new ArrayList<>();
    for (FileInfo file : storage.list(path)) {
      expect(file.size());
      inside.add(storage.blob(file, this));
    }
    return Optional.of(inside);
  }

  /**
   * Returns whether the next request can go on with this: no read has failed, and no file changed.
   */
  boolean serves(VideoLocation wanted) throws IOException {
    if (!location.equals(wanted) || openingFailed || (video != null && video.hasFailed())) {
      return false;
    }
    for (StoredFile file : files) {
      if (storage.mayHaveChanged(file.info())) {
        return false;
      }
    }
    return true;
  }

  /** Extends the current task's time by what files of this size may need. */
  void allowTime() {
    files.forEach(file -> expect(file.info().size()));
  }

  /** Returns the open video, which stays this object's to close. */
  public OpenVideo open() throws VideoException, IOException {
    if (refusal != null) {
      throw refusal;
    }
    openingFailed = true;
    try {
      if (video == null) {
        video = new OpenVideo(worker.settings().decoderChain(), source, worker);
      } else {
        video.reconsider();
      }
      openingFailed = false;
      return video;
    } catch (VideoException e) {
      // Any other verdict would be the same for the next request.
      openingFailed = e.reason().mayPass();
      refusal = openingFailed ? null : e;
      throw e;
    }
  }

  public Fingerprint fingerprint(VideoRequest request, Fingerprint stored) throws IOException {
    return fingerprinter.of(request, stored);
  }

  public List<FileVersion> versions(VideoRequest request) throws IOException {
    return fingerprinter.versions(request);
  }

  /** Returns a hash of the files whose edits a fingerprint could miss. */
  public String checksum(VideoRequest request, OpenVideo opened, Optional<Sound> sound)
      throws VideoException, IOException {
    return fingerprinter.checksum(
        request, opened.hasFixedSizeFrames(), sound.filter(Sound::hasFixedSize).isPresent());
  }

  /** Returns the bytes that were read since this was last asked. */
  public long takeBytesRead() {
    return bytesRead.sumThenReset();
  }

  @Override
  public void expect(long bytes) {
    worker.deadline().allow(Math.max(0, bytes) / SLOWEST_BYTES_PER_SECOND);
  }

  @Override
  public void fetched(long bytes) {
    bytesRead.add(bytes);
  }

  @Override
  public void throttled(Duration wait) {
    worker.deadline().allow(wait.toMillis() / 1e3);
  }

  @Override
  public void close() throws IOException {
    try {
      if (video != null) {
        video.close();
      }
    } finally {
      for (StoredFile file : files) {
        file.close();
      }
    }
  }
}
