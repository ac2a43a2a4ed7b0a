package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.dataset.FolderLock;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.HuggingFaceConfig;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files in a folder of clips and captions. */
final class ExportFolder {
  static final String VIDEO = ".mp4";
  static final String CAPTION = ".txt";

  /** Export's own subfolder. It is hidden, so that trainers and Hugging Face pass over it. */
  private static final String STATE = ".framemill";

  private final Storage storage;
  private final String root;
  private final Map<String, FileInfo> files = new HashMap<>();

  /** Lists a folder that has been locked. */
  ExportFolder(Storage storage, String root) throws IOException {
    this.storage = storage;
    this.root = root;
    storage.list(root).forEach(file -> files.put(file.name(), file));
  }

  static Closeable lock(Storage storage, String root) throws IOException {
    return FolderLock.acquire(storage, Locations.child(root, STATE), busy(root));
  }

  static String busy(String root) {
    return "another export is writing to " + root + "; wait for it, or choose another folder";
  }

  /** Returns the path of one of export's own files. */
  static String inState(String name) {
    return STATE + "/" + name;
  }

  Storage storage() {
    return storage;
  }

  String root() {
    return root;
  }

  String location(String path) {
    return Locations.child(root, path);
  }

  /** Returns whether a file was there when the folder was listed, and has not been removed. */
  boolean has(String name) {
    return files.containsKey(name);
  }

  Optional<FileInfo> stat(String path) throws IOException {
    return storage.stat(location(path));
  }

  /** Returns what tells a video file's content from any other. */
  String checksumOfVideo(String clip) throws IOException {
    FileInfo file = requireNonNull(files.get(clip + VIDEO));
    return file.size() + ":" + Hashes.crc32c(storage.read(file));
  }

  static String checksumOfVideo(byte[] mp4) throws IOException {
    return mp4.length + ":" + Hashes.crc32c(new ByteArrayInputStream(mp4));
  }

  /** The line breaks that an editor adds or changes on saving are no edit. */
  private static String plain(String caption) {
    return caption.strip().replace("\r\n", "\n");
  }

  static String checksumOfCaption(String caption) {
    return Hashes.hex(plain(caption));
  }

  static boolean isSameCaption(String one, String other) {
    return plain(one).equals(plain(other));
  }

  /** Returns the text of a clip's caption file, if it has one. */
  Optional<String> caption(String clip) throws IOException {
    FileInfo file = files.get(clip + CAPTION);
    return file == null ? Optional.empty() : Optional.of(plain(text(file)));
  }

  /** Returns a file's text, without the byte order mark that some editors put first. */
  String text(FileInfo file) throws IOException {
    try (InputStream in = storage.read(file)) {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new UsageException(
          file.location()
              + " is not UTF-8, which trainers read; save it as UTF-8, and export again");
    }
  }

  Draft draft(String location, Draft.Mode mode) throws IOException {
    return storage.draft(location, location(inState(FolderLock.SCRATCH)), mode);
  }

  /** Hugging Face would otherwise take the folder for one of texts. */
  void describeToHuggingFace() throws IOException {
    new HuggingFaceConfig(storage, root)
        .write(
            List.of("*" + VIDEO, MetadataFile.NAME),
            Hashes.hex(root, stat(MetadataFile.NAME).orElseThrow().version()),
            "",
            location(inState(FolderLock.SCRATCH)));
  }

  void put(String path, byte[] content) throws IOException {
    Draft.fill(draft(location(path), Draft.Mode.REPLACE), out -> out.write(content));
  }

  void copy(String from, String to) throws IOException {
    copy(storage.find(location(from)), to);
  }

  void copy(FileInfo from, String to) throws IOException {
    try (InputStream in = storage.read(from)) {
      Draft.fill(draft(location(to), Draft.Mode.REPLACE), in::transferTo);
    }
  }

  void remove(String name) throws IOException {
    storage.delete(location(name));
    files.remove(name);
  }
}
