package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.table.Tables;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the videos under a folder, or under a glob's. Their ids are their paths from there. */
final class Folders {
  private static final Pattern HUGGING_FACE_METADATA =
      Pattern.compile("(^|/)metadata\\.(csv|jsonl|parquet)$");

  private final Storage storage;
  private final String root;
  private final Sink<VideoRequest> requests;
  private final boolean readsSidecars;
  private final Consumer<String> notes;
  private final SidecarHint sidecars = new SidecarHint();
  private final MaskFolders masks;
  private final Set<String> unreadable = new TreeSet<>();
  private long found;
  private @Nullable String archive;
  private @Nullable String splitArchive;
  private @Nullable String metadata;
  private Consumer<String> matched = id -> {};

  Folders(InputSpec input, String root, Consumer<String> notes, Sink<VideoRequest> requests) {
    this.storage = input.storage();
    this.readsSidecars = input.sidecars();
    this.notes = notes;
    this.masks = new MaskFolders(storage, root);
    this.root = root;
    this.requests = requests;
  }

  void listAll() throws IOException {
    listFiles(Storage.ANY_DEPTH, VideoLocation::isVideoName);
    if (found == 0) {
      listImageFolders(Storage.ANY_DEPTH, path -> true);
    }
    addUnreadable(path -> true);
    tellOfUnused();
  }

  /** Lists what matches: videos if any do, else folders of images, else images, else any file. */
  void list(Glob glob) throws IOException {
    Set<String> ids = new HashSet<>();
    matched = glob.isNumbered() ? ids::add : matched;
    Predicate<String> matches = glob.rest().asMatchPredicate();
    listFiles(glob.depth(), matches.and(VideoLocation::isVideoName));
    if (found == 0) {
      listImageFolders(glob.depth() + 1, matches);
    }
    boolean matchedMasks = masks.note().isPresent();
    if (found == 0 && !matchedMasks) {
      listFiles(glob.depth(), matches.and(VideoLocation::isImageName));
    }
    if (found == 0 && !matchedMasks) {
      listFiles(
          glob.depth(),
          matches.and(
              path ->
                  !Tables.isManifestName(path)
                      && !Archive.isArchiveName(path)
                      && Archive.adviceOnPart(path).isEmpty()));
    }
    if (unreadable.isEmpty()) {
      glob.requireEveryNumber(ids);
    }
    addUnreadable(glob::mayMatchIn);
    tellOfUnused();
  }

  private void tellOfUnused() {
    sidecars.note().filter(hint -> !readsSidecars).ifPresent(notes);
    masks.note().ifPresent(notes);
    if (metadata != null) {
      notes.accept(
          "%s lies among the videos; name that file as --input to take its captions and labels"
              .formatted(Words.quoted(metadata)));
    }
    if (found == 0 && splitArchive != null) {
      throw new UsageException("--input: " + splitArchive);
    }
    if (found == 0 && archive != null) {
      throw new UsageException(
          "--input: there is no video in %s, but there are archives; name those, as in --input='%s'"
              .formatted(
                  root,
                  Locations.child(
                      root, archive.replaceFirst("[^/]*?(\\.tar)?(\\.\\w+)$", "*$1$2"))));
    }
  }

  /** Each is listed as a video, which then fails with the cause, and so gets its ledger line. */
  private void addUnreadable(Predicate<String> wanted) throws IOException {
    for (String location : unreadable) {
      String path = Locations.relative(root, location);
      if (wanted.test(path)) {
        add(path + VideoRequest.UNREAD, location);
      }
    }
  }

  private void listFiles(int depth, Predicate<String> wanted) throws IOException {
    storage.list(
        root,
        depth,
        file -> {
          String path = Locations.relative(root, file.location());
          notice(path);
          if (wanted.test(path)) {
            add(path, file.location());
          }
        },
        unreadable::add);
  }

  /** Remembers the files that are no videos, but that the user may have meant. */
  private void notice(String path) {
    sidecars.noticeFile(path);
    if (!VideoLocation.isVideoName(path)) {
      archive = archive == null && Archive.isArchiveName(path) ? path : archive;
      splitArchive = splitArchive == null ? Archive.adviceOnPart(path).orElse(null) : splitArchive;
      metadata = metadata == null && HUGGING_FACE_METADATA.matcher(path).find() ? path : metadata;
    }
  }

  private void listImageFolders(int depth, Predicate<String> wanted) throws IOException {
    // A folder's files come together, but for its subfolders' among them.
    Deque<String> open = new ArrayDeque<>();
    storage.list(
        root,
        depth,
        file -> {
          String path = Locations.relative(root, file.location());
          String folder = path.substring(0, path.lastIndexOf('/') + 1);
          open.removeIf(earlier -> !folder.startsWith(earlier));
          String id = folder.isEmpty() ? "" : folder.substring(0, folder.length() - 1);
          if (VideoLocation.isImageName(path) && !open.contains(folder) && wanted.test(id)) {
            open.add(folder);
            if (!masks.claims(id)) {
              add(id.isEmpty() ? Locations.name(root) : id, Locations.parent(file.location()));
            }
          }
        },
        unreadable::add);
  }

  private void add(String id, String location) throws IOException {
    found++;
    matched.accept(id);
    sidecars.noticeVideo(id);
    requests.accept(VideoRequest.whole(id, found, location));
  }
}
