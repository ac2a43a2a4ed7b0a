package io.framemill.internal.input;

import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The files beside a video that bear its name: NAME.txt is its caption, and NAME.json its row. */
public final class Sidecars {
  private static final Pattern CAPITALS = Pattern.compile("\\.[A-Z][A-Z\\d]*$");

  private final InputSpec input;

  public Sidecars(InputSpec input) {
    this.input = input;
  }

  /** Returns what a video's files say; nothing if it has none. */
  TextRow rowOf(VideoLocation video) throws IOException {
    return TextRow.ofFiles(open(video, "txt"), open(video, "json"), Optional.empty());
  }

  /** Returns where a video's file of some extension would be. */
  static String beside(VideoLocation video, String extension) {
    return VideoLocation.stem(Locations.withoutQuery(video.locations().get(0))) + "." + extension;
  }

  public Optional<FileInfo> find(VideoLocation video, String extension) throws IOException {
    if (video.list() || video.isNamed() || video.found() != null) {
      return Optional.empty();
    }
    String location = beside(video, extension);
    Optional<FileInfo> file = fileAt(location);
    // Cameras write extensions in capitals. Elsewhere than on a disk, a second look costs a
    // request.
    boolean mayBeInCapitals =
        Locations.isLocal(location)
            || CAPITALS.matcher(Locations.name(video.locations().get(0))).find();
    return file.isEmpty() && mayBeInCapitals
        ? fileAt(beside(video, extension.toUpperCase(Locale.ROOT)))
        : file;
  }

  /** What may lie past the cut in an archive is not known to be there. */
  private Optional<FileInfo> fileAt(String location) throws IOException {
    return input
        .storage()
        .stat(location)
        .filter(found -> !found.folder() && !(found.member() instanceof Member.Broken));
  }

  private Optional<TextFile> open(VideoLocation video, String extension) throws IOException {
    return find(video, extension)
        .map(file -> new TextFile(input.storage(), file, input.charset(), note -> {}));
  }
}
