package io.framemill.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files beside a video that bear its name: NAME.txt is its caption, and NAME.json its row. */
final class Sidecars {
  /** There may be something to say of each of a million files, such as its encoding. */
  private static final int MAX_NOTES = 10;

  private final InputSpec input;
  private final Consumer<String> notes;
  private long noted;

  Sidecars(InputSpec input, Consumer<String> notes) {
    this.input = input;
    this.notes = notes;
  }

  /** Returns what a video's files say; nothing if it has none. */
  TextRow rowOf(VideoLocation video) throws IOException {
    return TextRow.ofFiles(open(video, "txt"), open(video, "json"), Optional.empty());
  }

  /** Returns where a video's file of some extension would be. */
  static String beside(VideoLocation video, String extension) {
    return VideoLocation.stem(Locations.withoutQuery(video.locations().get(0))) + "." + extension;
  }

  Optional<FileInfo> find(VideoLocation video, String extension) throws IOException {
    if (video.list() || video.isNamed() || video.found() != null) {
      return Optional.empty();
    }
    // What may lie past the cut in an archive is not known to be there.
    return input
        .storage()
        .stat(beside(video, extension))
        .filter(found -> !found.folder() && !(found.member() instanceof Member.Broken));
  }

  private Optional<TextFile> open(VideoLocation video, String extension) throws IOException {
    FileInfo file = find(video, extension).orElse(null);
    return file == null
        ? Optional.empty()
        : Optional.of(open(file, () -> input.storage().read(file), input.charset()));
  }

  /** Opens one of the files. An empty one has no encoding to tell. */
  TextFile open(FileInfo file, TextFile.Bytes bytes, @Nullable String charset) throws IOException {
    return new TextFile(bytes, file, file.size() == 0 ? UTF_8.name() : charset, this::note);
  }

  private void note(String text) {
    if (++noted <= MAX_NOTES) {
      notes.accept(text + (noted == MAX_NOTES ? ". More such files are not named" : ""));
    }
  }
}
