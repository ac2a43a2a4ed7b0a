package io.framemill.internal.clip;

import io.framemill.internal.Hashes;
import io.framemill.internal.input.VideoLocation;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.StoredFile;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Blob;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.VideoException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A video's file, or its images: looked up once and opened once, however many requests name it. */
final class VideoFile implements Traffic, Closeable {
  /** The default time limit allows for indexing by decoding, at this many bytes a second. */
  private static final double SLOWEST_BYTES_PER_SECOND = 50_000;

  private final VideoLocation location;
  private final ClipWorker worker;
  private final Storage storage;
  private final LongAdder bytesRead = new LongAdder();
  private final List<StoredFile> files = new ArrayList<>();
  private final Source source;
  private @Nullable OpenVideo video;
  private @Nullable VideoException refusal;
  private boolean openingFailed;

  VideoFile(VideoLocation location, boolean toRead, ClipWorker worker)
      throws VideoException, IOException {
    this.location = location;
    this.worker = worker;
    this.storage = worker.settings().storage();
    this.source =
        location.isNamed()
            ? new Source.Named(location.locations().get(0))
            : location.list() ? findImages() : find(location.locations().get(0), toRead);
  }

  private Source findImages() throws VideoException, IOException {
    for (String image : location.locations()) {
      worker.deadline().check();
      files.add(blob(image));
    }
    return new Source.ImageList(List.copyOf(files));
  }

  private Source find(String path, boolean toRead) throws IOException {
    StoredFile file =
        toRead ? storage.findToRead(path, this) : storage.blob(storage.find(path, this), this);
    if (!file.info().folder()) {
      files.add(file);
      return new Source.File(file);
    }
    for (FileInfo inside : storage.list(path)) {
      files.add(storage.blob(inside, this));
    }
    return new Source.Folder(List.copyOf(files));
  }

  /** Looks up a file that goes with the video, such as a mask. */
  StoredFile blob(String path) throws VideoException, IOException {
    FileInfo file = storage.find(path, this);
    if (file.folder()) {
      throw new VideoException(
          Reason.UNREADABLE, Locations.scrub(path) + " is a folder; name a file");
    }
    expect(file.size());
    return storage.blob(file, this);
  }

  /** Returns the files of a folder that goes with the video; empty if the path is a file's. */
  Optional<List<Blob>> folder(String path) throws IOException {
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
      // Reads of a remote file are pinned to its version.
      String path = file.info().location();
      if (Locations.isLocal(path) && !storage.stat(path).equals(Optional.of(file.info()))) {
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
  OpenVideo open() throws VideoException, IOException {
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
      openingFailed = ClipReader.mayPass(e.reason());
      refusal = openingFailed ? null : e;
      throw e;
    }
  }

  /** Returns a hash of the request, and of the versions of its files. Datasets store it. */
  String fingerprint(VideoRequest request, @Nullable String stored) throws IOException {
    List<Optional<FileInfo>> extras = new ArrayList<>();
    List<String> masks = new ArrayList<>();
    for (String extra :
        Stream.of(request.image(), request.mask()).filter(Objects::nonNull).toList()) {
      // Whether one that is missing matters is for the recipe to say.
      Optional<FileInfo> found =
          Locations.isNamed(extra) ? Optional.empty() : storage.stat(extra, this);
      extras.add(found);
      if (extra.equals(request.mask()) && found.filter(FileInfo::folder).isPresent()) {
        storage
            .list(extra)
            .forEach(mask -> masks.add(mask.name() + " " + mask.size() + "@" + mask.version()));
      }
    }
    String current = fingerprint(request, extras, masks, "");
    // Format 1 marked the files of a server without ranges, and such fingerprints still count.
    return stored != null
            && !stored.equals(current)
            && stored.equals(fingerprint(request, extras, masks, " whole"))
        ? stored
        : current;
  }

  private String fingerprint(
      VideoRequest request,
      List<Optional<FileInfo>> extras,
      List<String> masks,
      String withoutRanges) {
    Function<FileInfo, String> version =
        file -> file.size() + "@" + file.version() + (file.hasRanges() ? "" : withoutRanges);
    List<String> versions = new ArrayList<>();
    for (StoredFile file : files) {
      if (source instanceof Source.Folder) {
        versions.add(file.info().name());
      }
      versions.add(version.apply(file.info()));
    }
    extras.forEach(extra -> versions.add(extra.map(version).orElse("")));
    versions.addAll(masks);
    return Hashes.hex(
        versions,
        request.start(),
        request.end(),
        request.params(),
        request.label(),
        request.labelIndex(),
        request.caption(),
        request.annotations());
  }

  /** Returns the bytes that were read since this was last asked. */
  long takeBytesRead() {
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
