package io.framemill.internal.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.spi.Reason;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/**
 * One pass over a tar's headers. The library's stream would read the bytes between them, and its
 * {@code TarFile} gives nothing of a tar that is cut off; so each header gets a stream of its own.
 */
final class TarScan {
  private static final int BLOCK = TarConstants.DEFAULT_RCDSIZE;
  private static final long MAX_KEPT_BYTES = 64 << 20;

  /** No writer pads a tar with more. A download that was given its room beforehand has more. */
  private static final long MAX_PADDING_BYTES = 2 << 20;

  private final FileInfo archive;
  private final WatchedChannel channel;
  private final Predicate<String> toKeep;
  private final Map<String, byte[]> kept;
  private final NavigableMap<String, FileInfo> members = new TreeMap<>();
  private final Map<String, String> symbolicLinks = new LinkedHashMap<>();
  private long keptBytes;

  /** Takes the map that gets the bytes of some members, which it passes on its way anyhow. */
  TarScan(
      FileInfo archive, ReadChannel channel, Predicate<String> toKeep, Map<String, byte[]> kept) {
    this.archive = archive;
    this.channel = new WatchedChannel(channel);
    this.toKeep = toKeep;
    this.kept = kept;
  }

  static String compressed(String location) {
    return Locations.name(location)
        + " is a compressed tar, which cannot be read in place; decompress it to a plain .tar (as"
        + " with gunzip), or unpack it";
  }

  Archive.Index index() throws IOException {
    Optional<Member.Broken> rest = scan();
    symbolicLinks.forEach((name, target) -> members.put(name, link(name, target)));
    return new Archive.Index(members, rest.orElse(null));
  }

  /** Goes on past the empty blocks that end a tar, since tars may have been joined. */
  private Optional<Member.Broken> scan() throws IOException {
    long zeros = 0;
    long at = 0;
    while (at < archive.size() && zeros <= MAX_PADDING_BYTES) {
      byte[] block = Channels.newInputStream(channel.position(at)).readNBytes(BLOCK);
      zeros = Arrays.equals(block, new byte[block.length]) ? zeros + BLOCK : 0;
      if (zeros > 0) {
        at += BLOCK;
        continue;
      }
      TarArchiveEntry entry = entryAt(at).orElse(null);
      if (entry == null) {
        return Optional.of(noHeader(at, block));
      }
      long start = channel.position();
      String name = Archive.plainName(entry.getName());
      if (entry.isSparse()) {
        return Optional.of(
            broken(
                Reason.UNREADABLE,
                "has a sparse member, " + Words.quoted(name) + "; pack it again without --sparse"));
      }
      if (entry.getSize() > archive.size() - start) {
        members.put(name, Archive.cutMember(archive, name));
        break;
      }
      add(name, entry, start);
      at = start + (entry.getSize() + BLOCK - 1) / BLOCK * BLOCK;
    }
    if (zeros > MAX_PADDING_BYTES) {
      return Optional.of(
          Archive.cutOff(archive, "at byte " + (at - zeros) + ", where only zeros follow"));
    }
    return zeros > 0 ? Optional.empty() : Optional.of(cutOff());
  }

  private Member.Broken cutOff() {
    return Archive.cutOff(archive, "after " + Words.bytes(archive.size()));
  }

  /** Reads a header and its extensions, and leaves the channel at the member's first byte. */
  private Optional<TarArchiveEntry> entryAt(long at) throws IOException {
    try {
      TarArchiveEntry entry = read(at, UTF_8);
      // The library puts a question mark for a byte that is not UTF-8.
      if ((entry.getName() + entry.getLinkName()).contains("?")) {
        TarArchiveEntry bytes = read(at, ISO_8859_1);
        entry.setName(lossless(entry.getName(), bytes.getName()));
        entry.setLinkName(lossless(entry.getLinkName(), bytes.getLinkName()));
      }
      return Optional.of(entry).filter(TarArchiveEntry::isCheckSumOK);
    } catch (IOException | RuntimeException e) {
      channel.rethrow();
      return Optional.empty();
    }
  }

  private TarArchiveEntry read(long at, Charset names) throws IOException {
    InputStream in = Channels.newInputStream(channel.position(at));
    return Optional.ofNullable(new TarArchiveInputStream(in, names.name()).getNextEntry())
        .orElseThrow(EOFException::new);
  }

  private static String lossless(String asUtf8, String asBytes) {
    byte[] stored = asBytes.getBytes(ISO_8859_1);
    return asUtf8.equals(asBytes) || Arrays.equals(asUtf8.getBytes(UTF_8), stored)
        ? asUtf8
        : Archive.escapedName(stored);
  }

  private Member.Broken noHeader(long at, byte[] block) throws IOException {
    if (at == 0 && isCompressed(block)) {
      return new Member.Broken(archive, Reason.UNREADABLE, compressed(archive.location()));
    }
    if (at == 0) {
      return broken(
          Reason.UNREADABLE,
          "is no tar; fetch it again, or join its parts with cat if it was split");
    }
    return channel.position() == archive.size()
        ? cutOff()
        : broken(Reason.DAMAGED, "has no sound header at byte " + at + "; fetch it again");
  }

  private static boolean isCompressed(byte[] start) {
    try {
      return !CompressorStreamFactory.detect(new ByteArrayInputStream(start)).isEmpty();
    } catch (CompressorException e) {
      return false;
    }
  }

  private Member.Broken broken(Reason reason, String cause) {
    return new Member.Broken(archive, reason, archive.name() + " " + cause);
  }

  private void add(String name, TarArchiveEntry entry, long start) throws IOException {
    kept.remove(name);
    symbolicLinks.remove(name);
    if (name.contains("\uFFFD")) {
      // An extended header's bytes are lost in decoding, so two such names could be taken for one.
      String own = name.replace("\uFFFD", "[" + start + "]");
      members.put(
          own,
          broken(
                  Reason.UNREADABLE,
                  "has it under a name that is not UTF-8; pack it again with --format=gnu")
              .named(own));
    } else if (entry.isSymbolicLink()) {
      symbolicLinks.put(name, besideLink(name, entry.getLinkName()));
    } else if (entry.isLink()) {
      members.put(name, link(name, Archive.plainName(entry.getLinkName())));
    } else if (!entry.isDirectory()) {
      members.put(
          name,
          FileInfo.of(
              new Member.InTar(archive, start),
              name,
              entry.getSize(),
              archive.version() + "+" + start));
      if (toKeep.test(name) && entry.getSize() <= MAX_KEPT_BYTES - keptBytes) {
        kept.put(name, channel.readJust(start, (int) entry.getSize()));
        keptBytes += entry.getSize();
      }
    }
  }

  /**
   * Returns the name that a symbolic link means. If it leads out of the tar, no member has that
   * name.
   */
  private static String besideLink(String name, String target) {
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    return target.startsWith("/")
        ? target
        : URI.create("./" + LocalPaths.escape(folder + target)).normalize().getPath();
  }

  private FileInfo link(String name, String target) {
    FileInfo file = members.get(target);
    return file == null
        ? broken(
                Reason.MISSING,
                "has only a link of this name, to "
                    + Words.quoted(target)
                    + "; pack it again with --dereference")
            .named(name)
        : FileInfo.of(requireNonNull(file.member()), name, file.size(), file.version());
  }
}
