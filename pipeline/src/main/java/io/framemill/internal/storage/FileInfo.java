package io.framemill.internal.storage;

import java.io.Serializable;

/**
 * A file or folder, as it was when it was looked at.
 *
 * @param location where it is
 * @param size its bytes; -1 if a server does not say
 * @param version its modification time, generation or entity tag
 * @param folder whether it is a folder
 * @param hasRanges whether parts of it can be read; if not, its size may be that of a packed copy
 */
public record FileInfo(
    String location, long size, String version, boolean folder, boolean hasRanges)
    implements Serializable {
  public FileInfo(String location, long size, String version, boolean folder) {
    this(location, size, version, folder, true);
  }

  static FileInfo folderAt(String location) {
    return new FileInfo(location, 0, "", true);
  }

  public String name() {
    return Locations.name(location);
  }
}
