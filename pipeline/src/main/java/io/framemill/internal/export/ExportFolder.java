package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.format.ClipNames;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A folder of clips and captions. Files of other names than an export gives are left alone. */
final class ExportFolder {
  private static final String METADATA = "metadata.jsonl";
  private static final Pattern OWN_FILE = Pattern.compile(ClipNames.FORM + "\\.(mp4|txt)");

  private final Storage storage;
  private final String root;

  /** The files of an earlier export that this one has not come to. */
  private final Map<String, FileInfo> earlier = new HashMap<>();

  ExportFolder(Storage storage, String root) throws IOException {
    this.storage = storage;
    this.root = root;
    for (FileInfo file : storage.list(root)) {
      if (Draft.TEMPORARY_NAME.matcher(file.name()).matches()) {
        // An export that was killed left it.
        storage.delete(file.location());
      } else if (OWN_FILE.matcher(file.name()).matches()) {
        earlier.put(file.name(), file);
      } else if (file.name().equals(METADATA) && !isOwn(file)) {
        throw new UsageException(
            file.location() + " is not from an export; move it, or choose another folder");
      }
    }
  }

  private boolean isOwn(FileInfo metadata) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(storage.read(metadata), UTF_8))) {
      String first = lines.readLine();
      return first == null
          || Json.tree(first)
              .filter(line -> OWN_FILE.matcher(line.path("file_name").asText()).matches())
              .isPresent();
    }
  }

  /** Writes a file unless it is as it should be, so that trainers' caches of it stay valid. */
  void put(String name, byte[] content) throws IOException {
    FileInfo present = earlier.remove(name);
    if (present != null && present.size() == content.length) {
      try (InputStream in = storage.read(present)) {
        if (Arrays.equals(in.readAllBytes(), content)) {
          return;
        }
      }
    }
    storage.write(Locations.child(root, name), out -> out.write(content));
  }

  /** Replaces the list of clips in one step, once all its lines are written. */
  void writeMetadata(Sink<OutputStream> lines) throws IOException {
    storage.write(Locations.child(root, METADATA), lines);
  }

  /** Removes what is left of an earlier export, and returns how many files that was. */
  int removeEarlier() throws IOException {
    for (FileInfo file : earlier.values()) {
      storage.delete(file.location());
    }
    return earlier.size();
  }
}
