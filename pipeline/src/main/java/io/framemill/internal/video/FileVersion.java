package io.framemill.internal.video;

import io.framemill.internal.storage.FileInfo;
import java.io.Serializable;

/**
 * What a store says of one of a request's files, and changes when that file does.
 *
 * @param hasRanges whether its server sends parts of it
 */
public record FileVersion(String text, boolean hasRanges) implements Serializable {
  static FileVersion of(FileInfo file) {
    return new FileVersion(file.size() + "@" + file.version(), file.hasRanges());
  }

  static FileVersion of(String text) {
    return new FileVersion(text, true);
  }
}
