package io.framemill.internal.video;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.framemill.internal.Hashes;
import io.framemill.internal.request.VideoRequest;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the fingerprints of the requests for one video. Its arithmetic can never change. */
final class Fingerprinter {
  /** Of more images or masks, so many are sampled, and the others go by their names and sizes. */
  private static final int SAMPLED_FILES = 8;

  /** About a second of a local disk, or ten of a bucket. */
  private static final long MAX_SUMMED_BYTES = 1L << 30;

  /** For its sound alone, a long file is not read whole where a clip needs only a part of it. */
  private static final long MAX_SUMMED_FOR_SOUND = 64 << 20;

  private final Storage storage;
  private final Traffic traffic;
  private final List<StoredFile> files;
  private final Source source;
  private @Nullable String videoContent;
  private @Nullable String videoChecksum;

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
    Fingerprint unread = Fingerprint.of(request, versions(extras), stored.content());
    if (!unread.versions().equals(stored.versions())) {
      return Fingerprint.of(request, versions(extras), content(extras));
    }
    return unread.givesSameRows(stored) ? stored : unread;
  }

  List<FileVersion> versions(VideoRequest request) throws IOException {
    return versions(extrasOf(request));
  }

  /**
   * Returns a hash of all bytes of those files in which an edit is likely to keep the size, and so
   * could escape the sample; an empty text if the request has none.
   *
   * @param fixedSizeFrames what the decoder says of the video's frames
   * @param fixedSizeSound and of its sound, if that is read
   */
  String checksum(VideoRequest request, boolean fixedSizeFrames, boolean fixedSizeSound)
      throws IOException {
    if (videoChecksum == null) {
      boolean fixedSize = source instanceof Source.File ? fixedSizeFrames : haveFixedSize(files);
      videoChecksum =
          fixedSize ? checksum(files) : fixedSizeSound ? checksum(files, MAX_SUMMED_FOR_SOUND) : "";
    }
    Extras extras = extrasOf(request);
    List<FileInfo> named =
        extras.named.stream().flatMap(Optional::stream).filter(extra -> !extra.folder()).toList();
    return videoChecksum + checksum(blobs(named)) + checksum(blobs(extras.masks));
  }

  /** Images that are not compressed all have one size, whatever else lies in their folder. */
  private static boolean haveFixedSize(List<StoredFile> images) {
    return images.stream()
        .collect(groupingBy(image -> image.info().size(), counting()))
        .values()
        .stream()
        .anyMatch(alike -> 2 * alike > images.size());
  }

  private static String checksum(List<StoredFile> some) throws IOException {
    return checksum(some, MAX_SUMMED_BYTES);
  }

  /** Where reading all would take too long, any new version counts as a change. */
  private static String checksum(List<StoredFile> some, long mostBytes) throws IOException {
    if (some.size() <= SAMPLED_FILES && some.stream().allMatch(StoredFile::isSampledWhole)) {
      return "";
    }
    boolean affordable =
        some.stream().mapToLong(file -> file.info().size()).sum() <= mostBytes
            && (some.size() <= SAMPLED_FILES || Locations.isLocal(some.get(0).info().location()));
    List<String> parts = new ArrayList<>();
    for (StoredFile file : some) {
      parts.add(affordable ? file.checksum() : file.info().version());
    }
    return Hashes.hex(parts);
  }

  private List<StoredFile> blobs(List<FileInfo> infos) throws IOException {
    List<StoredFile> blobs = new ArrayList<>();
    for (FileInfo info : infos) {
      blobs.add(storage.blob(info, traffic));
    }
    return blobs;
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

  private List<FileVersion> versions(Extras extras) {
    List<FileVersion> versions = new ArrayList<>();
    for (StoredFile file : files) {
      if (source instanceof Source.Folder) {
        versions.add(FileVersion.of(file.info().name()));
      }
      versions.add(FileVersion.of(file.info()));
    }
    extras.named.forEach(
        extra -> versions.add(extra.map(FileVersion::of).orElse(FileVersion.of(""))));
    extras.masks.forEach(
        mask -> versions.add(FileVersion.of(mask.name() + " " + FileVersion.of(mask).text())));
    return versions;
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
    return Hashes.hex(parts, sample(blobs(extras.masks)));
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
