package io.framemill.internal.archive;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Words;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A tar or a zip, open and indexed. */
public final class Archive implements Closeable {
  /** The extensions of archives, those that can only be refused among them. */
  static final String EXTENSION = "(?i)\\.(zip|tar|tgz|tbz2?|txz|tar\\.(gz|bz2|xz|zst|lz4))";

  private static final Pattern NAME = Pattern.compile(EXTENSION + "$");
  private static final Pattern SPLIT =
      Pattern.compile("(?is)(.*?" + EXTENSION + ")[._-](part[._-]?\\w+|\\d+|[a-z]{2})");
  private static final Pattern CONTAINER = Pattern.compile("(?s).*\\.(tar|parquet)(?=/)");

  /**
   * What an archive holds.
   *
   * @param members by name; of two with one name, the later
   * @param rest why there may be more that cannot be read; null if the archive is whole
   */
  public record Index(NavigableMap<String, FileInfo> members, Member.@Nullable Broken rest) {}

  private final ReadChannel channel;
  private final Index index;
  private final Map<String, byte[]> kept = new HashMap<>();

  /**
   * Reads an archive's index.
   *
   * @param soonRead tells the names of small members that are better kept than fetched again
   */
  public Archive(Storage storage, FileInfo file, Predicate<String> soonRead) throws IOException {
    requireInPlace(file);
    channel = storage.open(file);
    try {
      index =
          Locations.extension(file.location()).equals("zip")
              ? Zip.index(file, channel)
              : new TarScan(file, channel, soonRead, kept).index();
    } catch (Throwable e) {
      channel.close();
      throw e;
    }
  }

  public static boolean isArchiveName(String location) {
    return NAME.matcher(Locations.name(location)).find();
  }

  /** Returns what to do about a file that is named like one part of a split archive. */
  public static Optional<String> adviceOnPart(String location) {
    Matcher part = SPLIT.matcher(Locations.name(location));
    return part.matches() && !isArchiveName(location)
        ? Optional.of(
            "%s is one part of a split archive; join the parts in their order, as with cat, and name the whole %s"
                .formatted(Words.quoted(part.group()), Words.quoted(part.group(1))))
        : Optional.empty();
  }

  /** Returns the tar or Parquet file that a location leads into, as far as its name tells. */
  public static Optional<String> containerOf(String location) {
    Matcher container = CONTAINER.matcher(location);
    return container.lookingAt() ? Optional.of(container.group()) : Optional.empty();
  }

  /** Returns why a file of this name cannot be read in place, if its name tells. */
  public static Optional<String> refusalOf(String location) {
    return isArchiveName(location) && !Locations.extension(location).matches("tar|zip")
        ? Optional.of(TarScan.compressed(location))
        : Optional.empty();
  }

  private static void requireInPlace(FileInfo file) throws ArchiveException {
    Optional<String> refusal = refusalOf(file.location());
    if (refusal.isPresent()) {
      throw new ArchiveException(Reason.UNREADABLE, refusal.get());
    }
    if (!file.hasRanges() || file.member() != null) {
      throw new ArchiveException(
          Reason.UNREADABLE,
          file.name()
              + " cannot be read in ranges where it lies; copy it to a disk or a bucket first");
    }
  }

  /** Returns a member's name as a manifest would spell it. */
  static String plainName(String stored) {
    return stored.replaceFirst("^(\\.?/)++", "").replaceAll("/(\\./)++", "/");
  }

  /**
   * Returns a name that is not UTF-8, given its bytes, with those escaped so that no two names
   * meet.
   */
  static String escapedName(byte[] stored) {
    StringBuilder name = new StringBuilder();
    for (byte b : stored) {
      name.append(b < 0 ? "%%%02X".formatted(b) : Character.toString(b));
    }
    return name.toString();
  }

  /** Returns whether a listing shows a member: it is none of the files that a system hides. */
  public static boolean isListed(String name) {
    return Locations.isListed(name, Storage.ANY_DEPTH);
  }

  public Index index() {
    return index;
  }

  /** Returns all of a small member. */
  public byte[] read(String name) throws IOException {
    byte[] bytes = kept.get(name);
    if (bytes != null) {
      return bytes;
    }
    try (ReadChannel member =
        open(requireNonNull(index.members.get(name)), channel.view(0, channel.size()))) {
      return Channels.newInputStream(member).readAllBytes();
    }
  }

  /** Opens a member of a tar or a zip, on a channel to that archive which it takes over. */
  static ReadChannel open(FileInfo file, ReadChannel archive) throws IOException {
    try {
      if (file.member() instanceof Member.InTar member) {
        return archive.narrowedTo(member.offset(), file.size());
      }
      if (file.member() instanceof Member.InZip member) {
        return Zip.open(member, file.size(), archive);
      }
      throw ((Member.Broken) requireNonNull(file.member())).exception();
    } catch (Throwable e) {
      archive.close();
      throw e;
    }
  }

  /** Returns the verdict on what a cut-off archive lacks. */
  static Member.Broken cutOff(FileInfo archive, String where) {
    return new Member.Broken(
        archive, Reason.TRUNCATED, archive.name() + " is cut off " + where + "; fetch it again");
  }

  /** Returns the member that a cut goes through. */
  static FileInfo cutMember(FileInfo archive, String name) {
    return cutOff(archive, "within " + Words.quoted(name)).named(name);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
