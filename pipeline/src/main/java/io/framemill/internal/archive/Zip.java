package io.framemill.internal.archive;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Words;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Spool;
import io.framemill.spi.Reason;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.UnicodePathExtraField;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** A zip's index, and the bytes of its members. A member's version is its CRC. */
final class Zip {
  // A member may inflate to the first size whatever it takes packed, and never past the second.
  private static final long HARMLESS_BYTES = 256L << 20;
  private static final long MAX_INFLATED_BYTES = 32L << 30;
  private static final int MAX_RATIO = 100;

  private static final int HEADER_BYTES = 30;
  private static final int HEADER_SIGNATURE = 0x04034b50;
  private static final int NAME_LENGTH_AT = 26;
  private static final int EXTRA_LENGTH_AT = 28;

  private static final Set<ZipMethod> METHODS =
      Set.of(ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED);

  private Zip() {}

  static Archive.Index index(FileInfo archive, ReadChannel file) throws IOException {
    WatchedChannel channel = new WatchedChannel(file);
    NavigableMap<String, FileInfo> members = new TreeMap<>();
    // Looking at each local header would cost a request a member.
    try (ZipFile zip =
        ZipFile.builder().setSeekableByteChannel(channel).setIgnoreLocalFileHeader(true).get()) {
      Collections.list(zip.getEntries()).forEach(entry -> add(archive, entry, members));
      return new Archive.Index(members, null);
    } catch (IOException | RuntimeException e) {
      channel.rethrow();
      return withoutDirectory(archive, new WatchedChannel(file));
    }
  }

  /** The directory is at the end, so a zip that is cut off has to be read from its start. */
  private static Archive.Index withoutDirectory(FileInfo archive, WatchedChannel channel)
      throws IOException {
    List<ZipArchiveEntry> entries = new ArrayList<>();
    try (ZipArchiveInputStream zip =
        new ZipArchiveInputStream(Channels.newInputStream(channel), UTF_8.name(), true, true)) {
      for (ZipArchiveEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        entries.add(entry);
      }
    } catch (IOException | RuntimeException e) {
      channel.rethrow();
    }
    NavigableMap<String, FileInfo> members = new TreeMap<>();
    for (ZipArchiveEntry entry : entries) {
      // Sizes that follow a member's bytes are known only if the stream got past those.
      if (entry.getCompressedSize() >= 0
          && entry.getCompressedSize() <= archive.size() - entry.getDataOffset()) {
        add(archive, entry, members);
      } else {
        String name = nameOf(entry);
        members.put(name, Archive.cutMember(archive, name));
      }
    }
    return new Archive.Index(
        members,
        entries.isEmpty()
            ? new Member.Broken(
                archive, Reason.UNREADABLE, archive.name() + " is no zip; fetch it again")
            : Archive.cutOff(archive, "before its directory"));
  }

  private static void add(FileInfo archive, ZipArchiveEntry entry, Map<String, FileInfo> members) {
    String name = nameOf(entry);
    if (!entry.isDirectory()) {
      Member member =
          new Member.InZip(
              archive,
              entry.getLocalHeaderOffset(),
              entry.getCompressedSize(),
              entry.getMethod(),
              entry.getCrc());
      members.put(
          name,
          refusal(archive, entry)
              .map(broken -> broken.named(name))
              .orElseGet(
                  () ->
                      FileInfo.of(
                          member, name, entry.getSize(), Long.toHexString(entry.getCrc()))));
    }
  }

  /** Without the flag for UTF-8, a name is in the code page of whoever packed it. */
  private static String nameOf(ZipArchiveEntry entry) {
    byte[] stored = entry.getRawName();
    if (Arrays.equals(new String(stored, UTF_8).getBytes(UTF_8), stored)) {
      return Archive.plainName(entry.getName());
    }
    return Archive.plainName(
        entry.getExtraField(UnicodePathExtraField.UPATH_ID) instanceof UnicodePathExtraField unicode
            ? new String(unicode.getUnicodeName(), UTF_8)
            : Archive.escapedName(stored));
  }

  private static Optional<Member.Broken> unreadable(FileInfo archive, String kind) {
    return Optional.of(
        new Member.Broken(
            archive, Reason.UNREADABLE, "it is " + kind + "; unpack " + archive.name() + " first"));
  }

  private static Optional<Member.Broken> refusal(FileInfo archive, ZipArchiveEntry entry) {
    ZipMethod method =
        requireNonNullElse(ZipMethod.getMethodByCode(entry.getMethod()), ZipMethod.UNKNOWN);
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      return unreadable(archive, "encrypted");
    }
    if (entry.isUnixSymlink()) {
      return unreadable(archive, "only a link");
    }
    if (!METHODS.contains(method)) {
      return unreadable(archive, "packed as " + Words.of(method));
    }
    long limit =
        (long)
            Math.min(
                MAX_INFLATED_BYTES,
                Math.max(HARMLESS_BYTES, (double) MAX_RATIO * entry.getCompressedSize()));
    return method == ZipMethod.STORED || entry.getSize() <= limit
        ? Optional.empty()
        : Optional.of(
            new Member.Broken(
                archive,
                Reason.TOO_LARGE,
                "it inflates from %s to %s, above its limit of %s; if it is sound, unpack %s first"
                    .formatted(
                        Words.bytes(entry.getCompressedSize()),
                        Words.bytes(entry.getSize()),
                        Words.bytes(limit),
                        archive.name())));
  }

  static boolean isStored(Member.InZip member) {
    return member.method() == ZipMethod.STORED.getCode();
  }

  /**
   * Opens a member, on a channel to its archive which it takes over. A packed one is copied out.
   */
  static ReadChannel open(Member.InZip member, long size, ReadChannel archive) throws IOException {
    ByteBuffer header =
        ByteBuffer.wrap(archive.readJust(member.header(), HEADER_BYTES)).order(LITTLE_ENDIAN);
    if (header.limit() < HEADER_BYTES || header.getInt(0) != HEADER_SIGNATURE) {
      throw damaged(member, "it is not where the directory says");
    }
    long start =
        member.header()
            + HEADER_BYTES
            + header.getChar(NAME_LENGTH_AT)
            + header.getChar(EXTRA_LENGTH_AT);
    if (member.packedSize() > archive.size() - start) {
      throw Archive.cutOff(member.archive(), "within it").exception();
    }
    ReadChannel packed = archive.narrowedTo(start, member.packedSize());
    if (isStored(member)) {
      return packed;
    }
    try (packed) {
      return Spool.of(copy -> inflate(member, size, new WatchedChannel(packed), copy));
    }
  }

  private static void inflate(
      Member.InZip member, long size, WatchedChannel packed, OutputStream copy) throws IOException {
    InputStream in = new BufferedInputStream(Channels.newInputStream(packed), 64 << 10);
    DeflateParameters raw = new DeflateParameters();
    raw.setWithZlibHeader(false);
    try (CheckedInputStream inflated =
        new CheckedInputStream(
            member.method() == ZipMethod.DEFLATED.getCode()
                ? new DeflateCompressorInputStream(in, raw)
                : new Deflate64CompressorInputStream(in),
            new CRC32())) {
      BoundedInputStream.builder()
          .setInputStream(inflated)
          .setMaxCount(size)
          .get()
          .transferTo(copy);
      if (inflated.read() >= 0) {
        throw new ArchiveException(
            Reason.TOO_LARGE,
            "it inflates past the "
                + Words.bytes(size)
                + " that "
                + member.archive().name()
                + " states; fetch that again");
      }
      if (inflated.getChecksum().getValue() != member.crc()) {
        throw damaged(member, "it does not match its checksum");
      }
    } catch (ArchiveException | Retries.Final e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      packed.rethrow();
      throw damaged(member, "it cannot be inflated");
    }
  }

  private static ArchiveException damaged(Member member, String cause) {
    return new ArchiveException(
        Reason.DAMAGED, cause + "; fetch " + member.archive().name() + " again");
  }
}
