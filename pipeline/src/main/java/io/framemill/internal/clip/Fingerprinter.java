package io.framemill.internal.clip;

import io.framemill.internal.Hashes;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.StoredFile;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the fingerprints of the requests for one video. Its arithmetic can never change. */
final class Fingerprinter {
  /** Of more images or masks, so many are sampled, and the others go by their names and sizes. */
  private static final int SAMPLED_FILES = 8;

  private final Storage storage;
  private final Traffic traffic;
  private final List<StoredFile> files;
  private final Source source;
  private @Nullable String videoContent;

  Fingerprinter(Storage storage, Traffic traffic, List<StoredFile> files, Source source) {
    this.storage = storage;
    this.traffic = traffic;
    this.files = files;
    this.source = source;
  }

  /** A request's image and mask, as far as they are there, and the files of a folder of masks. */
  private record Extras(List<Optional<FileInfo>> named, List<FileInfo> masks) {}

  /** Reads no byte of a file while the versions are those of the stored fingerprint. */
  Fingerprint of(VideoRequest request, Fingerprint stored) throws IOException {
    Extras extras = extrasOf(request);
    // Format 1 marked the files of a server without ranges, and such fingerprints still count.
    if (stored.isSingleHash()
        && !stored.equals(Fingerprint.NONE)
        && Stream.of("", " whole")
            .anyMatch(
                mark -> singleHash(request, versions(extras, mark)).equals(stored.versions()))) {
      return stored;
    }
    String versions =
        Hashes.hex(
            versions(extras, ""), request.allLocations().stream().map(Locations::scrub).toList());
    return new Fingerprint(
        versions,
        versions.equals(stored.versions()) ? stored.content() : content(extras),
        Hashes.hex(request.start(), request.end(), request.params(), request.image() != null),
        Hashes.hex(
            request.label(), request.labelIndex(), request.caption(), request.annotations()));
  }

  private Extras extrasOf(VideoRequest request) throws IOException {
    Extras extras = new Extras(new ArrayList<>(), new ArrayList<>());
    for (String extra :
        Stream.of(request.image(), request.mask()).filter(Objects::nonNull).toList()) {
      // Whether one that is missing matters is for the recipe to say.
      Optional<FileInfo> found =
          Locations.isNamed(extra) ? Optional.empty() : storage.stat(extra, traffic);
      extras.named.add(found);
      if (extra.equals(request.mask()) && found.filter(FileInfo::folder).isPresent()) {
        extras.masks.addAll(storage.list(extra));
      }
    }
    return extras;
  }

  private List<String> versions(Extras extras, String withoutRanges) {
    Function<FileInfo, String> version =
        file -> file.size() + "@" + file.version() + (file.hasRanges() ? "" : withoutRanges);
    List<String> versions = new ArrayList<>();
    for (StoredFile file : files) {
      if (source instanceof Source.Folder) {
        versions.add(file.info().name());
      }
      versions.add(version.apply(file.info()));
    }
    extras.named.forEach(extra -> versions.add(extra.map(version).orElse("")));
    extras.masks.forEach(
        mask -> versions.add(mask.name() + " " + mask.size() + "@" + mask.version()));
    return versions;
  }

  private static String singleHash(VideoRequest request, List<String> versions) {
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

  private String content(Extras extras) throws IOException {
    if (videoContent == null) {
      videoContent =
          source instanceof Source.Named named
              ? named.name()
              : source instanceof Source.File ? files.get(0).sampleOfContent() : sample(files);
    }
    List<String> parts = new ArrayList<>(List.of(videoContent));
    for (Optional<FileInfo> extra : extras.named) {
      parts.add(extra.isEmpty() ? "none" : sampleOfExtra(extra.get()));
    }
    List<StoredFile> masks = new ArrayList<>();
    for (FileInfo mask : extras.masks) {
      masks.add(storage.blob(mask, traffic));
    }
    return Hashes.hex(parts, sample(masks));
  }

  private String sampleOfExtra(FileInfo extra) throws IOException {
    return extra.folder() ? "folder" : storage.blob(extra, traffic).sampleOfContent();
  }

  private static String sample(List<StoredFile> many) throws IOException {
    List<String> parts = new ArrayList<>();
    many.forEach(file -> parts.add(file.info().name() + " " + file.info().size()));
    int samples = Math.min(SAMPLED_FILES, many.size());
    for (long sample = 0; sample < samples; sample++) {
      parts.add(
          many.get((int) (sample * (many.size() - 1) / Math.max(1, samples - 1)))
              .sampleOfContent());
    }
    return Hashes.hex(parts);
  }
}
