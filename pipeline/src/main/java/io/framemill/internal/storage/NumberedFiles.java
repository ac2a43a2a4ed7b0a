package io.framemill.internal.storage;

import java.io.IOException;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The JSON files of a folder that are named by rising numbers. Only one writer can create each, so
 * they put writers in order on a store that has no lock.
 */
public record NumberedFiles(Storage storage, String folder) {
  private static final Pattern NAME = Pattern.compile("\\d{9}\\.json");

  public NavigableMap<Long, FileInfo> list() throws IOException {
    NavigableMap<Long, FileInfo> files = new TreeMap<>();
    for (FileInfo file : storage.list(folder)) {
      if (NAME.matcher(file.name()).matches()) {
        files.put(Long.valueOf(file.name().replace(".json", "")), file);
      }
    }
    return files;
  }

  public String location(long number) {
    return Locations.child(folder, String.format(Locale.ROOT, "%09d.json", number));
  }
}
