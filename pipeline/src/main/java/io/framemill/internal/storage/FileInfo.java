package io.framemill.internal.storage;

import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder, as it was when it was looked at.
 *
 * @param location where it is
 * @param size its bytes; -1 if a server does not say
 * @param version its modification time, generation or entity tag
 * @param folder whether it is a folder
 * @param hasRanges whether parts of it can be read; if not, its size may be that of a packed copy
 * @param member where it lies within another file; null for a file of its own
 */
public record FileInfo(
    String location,
    long size,
    String version,
    boolean folder,
    boolean hasRanges,
    @Nullable Member member)
    implements Serializable {
  public FileInfo(String location, long size, String version, boolean folder) {
    this(location, size, version, folder, true);
  }

  public FileInfo(String location, long size, String version, boolean folder, boolean hasRanges) {
    this(location, size, version, folder, hasRanges, null);
  }

  /** Returns a file that lies in another, under a name that is never taken for a path. */
  public static FileInfo of(Member member, String name, long size, String version) {
    return new FileInfo(
        Locations.inside(member.archive().location(), name), size, version, false, true, member);
  }

  /** Returns the file that holds its bytes: itself, or its archive. */
  public FileInfo container() {
    return member == null ? this : member.archive();
  }

  /** Returns the error for finding another version in its place, or none. */
  public IOException replaced(@Nullable IOException cause) {
    return new IOException(
        Locations.scrub(location) + " was replaced or removed while it was being read", cause);
  }

  public static FileInfo folderAt(String location) {
    return new FileInfo(location, 0, "", true);
  }

  public String name() {
    return Locations.name(location);
  }
}
