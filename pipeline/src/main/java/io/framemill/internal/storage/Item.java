package io.framemill.internal.storage;

import java.io.Serializable;

/**
 * A file or folder, as it was when it was looked at.
 *
 * @param location where it is
 * @param size its bytes; {@link #UNKNOWN_SIZE} if a server does not say, or stores it compressed
 * @param version its modification time, generation or entity tag
 * @param folder whether it is a folder
 */
public record Item(String location, long size, String version, boolean folder)
    implements Serializable {
  static final long UNKNOWN_SIZE = -1;

  static Item folderAt(String location) {
    return new Item(location, 0, "", true);
  }

  public String name() {
    return Locations.name(location);
  }
}
