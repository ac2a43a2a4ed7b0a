package io.framemill.internal.input;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.Sink;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One file of an input that is a set of archives, or of Parquet manifests.
 *
 * @param number its place among them
 * @param name its path from the glob's folder, which the ids of its videos start with
 * @param file a folder, if it is one that could not be listed
 */
public record InputPart(int number, String name, FileInfo file) implements Serializable {
  /** Returns whether an input is named like such a set. */
  static boolean mayBeIn(String input) {
    return !Locations.isNamed(input)
        && (Archive.isArchiveName(input)
            || input.matches("(?is).*\\.\\{(tar,zip|zip,tar)}")
            || (Locations.extension(input).equals("parquet") && Glob.hasWildcard(input)));
  }

  /** Returns an input's parts, in order; none if it turns out to be of another kind. */
  public static List<InputPart> of(InputSpec input) throws IOException {
    String location = input.input();
    if (!mayBeIn(location)) {
      return List.of();
    }
    Optional<FileInfo> item = input.storage().stat(location);
    if (item.isPresent() && (item.get().folder() || !Archive.isArchiveName(location))) {
      return List.of();
    }
    Optional<String> refusal = Archive.refusalOf(location);
    if (refusal.isPresent()) {
      throw new UsageException("--input: " + refusal.get());
    }
    return item.isPresent()
        ? List.of(new InputPart(0, item.get().name(), item.get()))
        : matching(input.storage(), Glob.ofInput(location));
  }

  private static List<InputPart> matching(Storage storage, Glob glob) throws IOException {
    List<InputPart> parts = new ArrayList<>();
    Sink<FileInfo> add =
        file -> {
          String path = Locations.relative(glob.folder(), file.location());
          if (file.folder() ? glob.mayMatchIn(path) : glob.rest().matcher(path).matches()) {
            parts.add(new InputPart(parts.size(), path, file));
          }
        };
    storage.list(
        glob.folder(), glob.depth(), add, folder -> add.accept(new FileInfo(folder, 0, "", true)));
    // What is missing may lie in a folder that cannot be listed, which fails by itself.
    if (parts.stream().noneMatch(part -> part.file.folder())) {
      glob.requireEveryNumber(parts.stream().map(InputPart::name).collect(toSet()));
    }
    return parts;
  }

  /** Hands over its rows. Rows of one id are not yet merged. */
  public void read(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests,
      Sink<ListedRow> rows)
      throws IOException {
    Sink<VideoRequest> ranked =
        request ->
            requests.accept(
                labels.withClassOfFolder(request).inPart(number).withIdPrefix(input.idPrefix()));
    if (file.folder()) {
      ranked.accept(VideoRequest.whole(name + VideoRequest.UNREAD, 0, file.location()));
    } else if (Archive.isArchiveName(name)) {
      new ArchiveRows(input, this, labels, notes, ranked).read();
    } else {
      try {
        // The files of a set have the same columns, of which once is enough to hear.
        new Manifest(input.of(this), labels, number == 0 ? notes : note -> {}, ranked, rows)
            .read(this);
      } catch (IOException e) {
        ranked.accept(unread(e));
      }
    }
  }

  /** Returns the request that gives the videos which cannot be listed a line in the ledger. */
  VideoRequest unread(IOException fault) {
    FileInfo rest = Member.Broken.by(fault, file, "").named("*");
    return VideoRequest.whole(name + VideoRequest.UNREAD, 0, VideoLocation.of(rest));
  }
}
