package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Makes archives, of members given as a name and then its text or bytes. */
final class Packed {
  private Packed() {}

  /** Returns a tiny video of one grey, of level {@code 20 * number}. */
  static byte[] grey(int number) {
    return grey(number, 2);
  }

  static byte[] grey(int number, int frames) {
    String frame = "FRAME\n" + Character.toString(20 * number).repeat(16) + "\u0080".repeat(32);
    return ("YUV4MPEG2 W4 H4 F25:1 C444 XCOLORRANGE=FULL\n" + frame.repeat(frames))
        .getBytes(ISO_8859_1);
  }

  private static byte[] bytes(Object content) {
    return content instanceof byte[] bytes ? bytes : content.toString().getBytes(UTF_8);
  }

  /** A name may also be an entry, such as a link. */
  static byte[] tar(Object... members) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(file, UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (int at = 0; at < members.length; at += 2) {
        TarArchiveEntry entry =
            members[at] instanceof TarArchiveEntry given
                ? given
                : new TarArchiveEntry(members[at].toString(), true);
        entry.setSize(bytes(members[at + 1]).length);
        tar.putArchiveEntry(entry);
        tar.write(bytes(members[at + 1]));
        tar.closeArchiveEntry();
      }
    }
    return file.toByteArray();
  }

  static TarArchiveEntry link(String name, byte kind, String target) {
    TarArchiveEntry entry = new TarArchiveEntry(name, kind);
    entry.setLinkName(target);
    return entry;
  }

  /** Deflated members have their sizes behind them, as in any zip that was written to a pipe. */
  static byte[] zip(int method, Zip64Mode mode, Object... members) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
      zip.setUseZip64(mode);
      for (int at = 0; at < members.length; at += 2) {
        byte[] bytes = bytes(members[at + 1]);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        ZipArchiveEntry entry = new ZipArchiveEntry(members[at].toString());
        entry.setMethod(method);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        zip.putArchiveEntry(entry);
        zip.write(bytes);
        zip.closeArchiveEntry();
      }
    }
    return file.toByteArray();
  }
}
