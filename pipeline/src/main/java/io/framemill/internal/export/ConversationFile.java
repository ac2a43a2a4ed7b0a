package io.framemill.internal.export;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.trainers.ChatSet;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** The file of exported conversations. It is replaced only while it is as an export left it. */
final class ConversationFile {
  private static final String MARK = ExportFolder.inState("conversations.json");

  /**
   * Whose the file is.
   *
   * @param checksums its own, and the one before, which a killed export leaves in place
   */
  private record Mark(String dataset, List<String> checksums) {}

  private final ExportFolder folder;
  private final Dataset dataset;
  private final Optional<String> found;

  /** Refuses a file that a person has written, and another dataset's unless it is to be adopted. */
  ConversationFile(ExportFolder folder, Dataset dataset, boolean adopt) throws IOException {
    this.folder = folder;
    this.dataset = dataset;
    Optional<FileInfo> file = folder.stat(ChatSet.FILE);
    found = file.isEmpty() ? Optional.empty() : Optional.of(dataset.checksum(file.get()));
    if (found.isPresent()) {
      Optional<FileInfo> marked = folder.stat(MARK);
      Mark mark = marked.isEmpty() ? null : folder.storage().read(marked.get(), Mark.class);
      if (mark == null || !mark.checksums.contains(found.get())) {
        throw new UsageException(
            folder.location(ChatSet.FILE)
                + " is not as an export left it, and would be lost; move it away, or choose another"
                + " folder");
      }
      if (!adopt && !dataset.id().equals(Optional.of(mark.dataset))) {
        throw new UsageException(
            folder.root()
                + " has the conversations of another dataset; choose another folder, or pass"
                + " --adopt to replace them");
      }
    }
  }

  /** A file that is as it should be is not written, so that trainers' caches of it stay valid. */
  void replace(Sink<OutputStream> lines) throws IOException {
    try (Draft draft = folder.draft(folder.location(ChatSet.FILE), Draft.Mode.REPLACE)) {
      CheckedOutputStream out = new CheckedOutputStream(draft.stream(), new CRC32C());
      lines.accept(out);
      String checksum = Hashes.spell(out.getChecksum());
      folder.put(
          MARK,
          Json.bytes(
              new Mark(dataset.id().orElseThrow(), List.of(checksum, found.orElse(checksum)))));
      if (!found.equals(Optional.of(checksum))) {
        draft.publish();
      }
    }
  }
}
