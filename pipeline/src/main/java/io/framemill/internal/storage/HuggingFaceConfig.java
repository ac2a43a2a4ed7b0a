package io.framemill.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** The hidden file that tells Hugging Face's {@code datasets} which files of a folder hold rows. */
public record HuggingFaceConfig(Storage storage, String folder) {
  /** A file that starts otherwise is the user's. */
  private static final String MARK =
      "# Framemill keeps this file up to date while this line is its first.\n";

  /**
   * Writes it.
   *
   * @param files patterns for the files
   * @param version tells this content from any other. The library keys its cache on the folder's
   *     name and this file alone
   * @param more further lines of YAML
   */
  public void write(List<String> files, String version, String more, String scratchFolder)
      throws IOException {
    String wanted =
        MARK
            + "configs:\n- config_name: default\n  description: content-"
            + version
            + "\n  data_files:\n  - split: train\n    path: "
            + Json.text(files)
            + "\n"
            + more;
    if (read().map(found -> found.startsWith(MARK) && !found.equals(wanted)).orElse(true)) {
      Draft.fill(
          storage.draft(location(), scratchFolder, Draft.Mode.REPLACE),
          out -> out.write(wanted.getBytes(UTF_8)));
    }
  }

  public void remove() throws IOException {
    if (read().filter(found -> found.startsWith(MARK)).isPresent()) {
      storage.delete(location());
    }
  }

  private String location() {
    return Locations.child(folder, ".huggingface.yaml");
  }

  private Optional<String> read() throws IOException {
    Optional<FileInfo> file = storage.stat(location());
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = storage.read(file.get())) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    }
  }
}
