package io.framemill.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auto.service.AutoService;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Store;
import io.framemill.internal.storage.StoredFile;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Another store, on which a path may go on into a tar or a zip as if that were a folder. */
public record ArchiveStore(Storage storage, Store outer) implements Store {
  private static final Pattern ARCHIVE = Pattern.compile(Archive.EXTENSION + "(?=[/?]|$)");

  /** A path that leads into an archive; the name is empty for the archive itself. */
  private record Inside(FileInfo archive, String name) {}

  /** Registers this store. */
  @AutoService(Store.Layer.class)
  public record AsFolders() implements Store.Layer {
    @Override
    public boolean mayBeEntered(String location) {
      return ARCHIVE.matcher(location).find();
    }

    @Override
    public Store over(Storage storage, Store outer) {
      return new ArchiveStore(storage, outer);
    }
  }

  /** Finds the first part of a path that is named like an archive and is a file. */
  private Optional<Inside> split(String location, Traffic traffic) throws IOException {
    String query = Locations.query(location);
    String path = Locations.withoutQuery(location);
    Matcher archive = ARCHIVE.matcher(path);
    // A host's name may end as an archive's does.
    archive.region(
        Locations.isRemote(path) ? (path + "/").indexOf('/', path.indexOf("//") + 2) : 0,
        path.length());
    while (archive.find()) {
      Optional<FileInfo> file =
          outer
              .stat(path.substring(0, archive.end()) + query, traffic)
              .filter(found -> !found.folder());
      if (file.isPresent()) {
        String name = Archive.plainName(path.substring(archive.end())).replaceFirst("/+$", "");
        return Optional.of(
            new Inside(
                file.get(),
                Locations.isEscaped(path) ? new String(LocalPaths.unescape(name), UTF_8) : name));
      }
    }
    return Optional.empty();
  }

  @Override
  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    Optional<FileInfo> served = servedAsItIs(location, traffic);
    if (served.isPresent()) {
      return served;
    }
    Inside path = split(location, traffic).orElse(null);
    if (path == null) {
      return outer.stat(location, traffic);
    }
    if (path.name.isEmpty()) {
      return Optional.of(path.archive);
    }
    Archive.Index index = ArchiveIndexes.of(storage, path.archive, traffic);
    if (index.members().containsKey(path.name)) {
      return Optional.of(index.members().get(path.name));
    }
    if (!below(index, path.name).isEmpty()) {
      return Optional.of(FileInfo.folderAt(location));
    }
    // It may have been in the part that cannot be read.
    return Optional.ofNullable(index.rest()).map(rest -> rest.named(path.name));
  }

  /** Some web servers look into archives themselves, and none tells a folder from a file. */
  private Optional<FileInfo> servedAsItIs(String location, Traffic traffic) throws IOException {
    try {
      return Locations.isHttp(location) ? outer.stat(location, traffic) : Optional.empty();
    } catch (IOException e) {
      if (e.getCause() instanceof Retries.Final) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Map<String, FileInfo> below(Archive.Index index, String folder) {
    return folder.isEmpty()
        ? index.members()
        : index.members().subMap(folder + "/", folder + (char) ('/' + 1));
  }

  @Override
  public StoredFile toRead(FileInfo file, Traffic traffic) throws IOException {
    boolean inPlace =
        file.member() instanceof Member.InZip member
            ? Zip.isStored(member)
            : !(file.member() instanceof Member.Broken);
    if (inPlace) {
      return blob(file, traffic);
    }
    traffic.expect(file.size());
    return StoredFile.ofCopy(file, open(file, traffic));
  }

  @Override
  public ReadChannel open(FileInfo file, Traffic traffic) throws IOException {
    if (file.member() == null) {
      return outer.open(file, traffic);
    }
    if (file.member() instanceof Member.Broken broken) {
      throw broken.exception();
    }
    return Archive.open(file, storage.openUnchanged(file.container(), traffic));
  }

  @Override
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    Inside path = split(folder, Traffic.IGNORED).orElse(null);
    if (path == null) {
      outer.list(folder, depth, files, unreadable);
      return;
    }
    Archive.Index index = ArchiveIndexes.of(storage, path.archive, Traffic.IGNORED);
    // A folder that lacks some of its files would pass for a whole one.
    if (index.rest() != null) {
      throw index.rest().exception();
    }
    int folderLength = path.name.isEmpty() ? 0 : path.name.length() + 1;
    for (Map.Entry<String, FileInfo> member : below(index, path.name).entrySet()) {
      if (Locations.isListed(member.getKey().substring(folderLength), depth)) {
        files.accept(member.getValue());
      }
    }
  }

  @Override
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException {
    return outer.draft(location, scratchFolder, mode);
  }

  @Override
  public void delete(String location) throws IOException {
    outer.delete(location);
  }
}
