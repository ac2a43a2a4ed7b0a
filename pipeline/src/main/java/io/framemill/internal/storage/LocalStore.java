package io.framemill.internal.storage;

import com.google.auto.service.AutoService;
import io.framemill.internal.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The machine's own disks, and whatever is mounted there. */
final class LocalStore implements Store {
  @Override
  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    Path path = LocalPaths.path(location);
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        return Optional.of(FileInfo.folderAt(location));
      }
      // A pipe or a device has no size, and so is never opened.
      long size = attributes.isRegularFile() ? attributes.size() : 0;
      return Optional.of(
          new FileInfo(location, size, attributes.lastModifiedTime().toString(), false));
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      if (e instanceof NoSuchFileException || !Files.isDirectory(path.resolveSibling("."))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public ReadChannel open(FileInfo file, Traffic traffic) throws IOException {
    if (file.size() == 0) {
      return new RangeChannel(0, (start, length) -> new byte[0]);
    }
    return new FileReadChannel(FileChannel.open(LocalPaths.path(file.location())), traffic);
  }

  @Override
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    Path path = LocalPaths.path(folder);
    if (Files.isDirectory(path)) {
      walk(children(path), depth, Set.of(path.toRealPath()), files, unreadable);
    }
  }

  private void walk(
      List<Path> children,
      int depth,
      Set<Path> ancestors,
      Sink<FileInfo> files,
      Sink<String> unreadable)
      throws IOException {
    for (Path child : children) {
      String location = LocalPaths.location(child);
      boolean exists = Files.exists(child);
      // A broken link is listed, so that it is reported as missing and not passed over.
      FileInfo item =
          (exists ? stat(location, Traffic.IGNORED) : Optional.<FileInfo>empty())
              .orElse(new FileInfo(location, 0, "", false));
      if (!exists && depth > 1 && !Files.notExists(child)) {
        // A link that may not be followed could lead to a folder.
        unreadable.accept(location);
      } else if (!item.folder()) {
        files.accept(item);
      } else if (depth > 1 && !item.name().equals("lost+found")) {
        descend(child, depth - 1, ancestors, files, unreadable);
      }
    }
  }

  private void descend(
      Path folder, int depth, Set<Path> ancestors, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    Set<Path> above = new HashSet<>(ancestors);
    List<Path> children;
    try {
      children = above.add(folder.toRealPath()) ? children(folder) : List.of();
    } catch (IOException e) {
      unreadable.accept(LocalPaths.location(folder));
      return;
    }
    walk(children, depth, above, files, unreadable);
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> listing = Files.list(folder)) {
      // A folder may show its names and still let nobody reach what they name.
      Files.readAttributes(folder.resolve("."), BasicFileAttributes.class);
      return listing
          .filter(child -> !child.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException {
    return new LocalDraft(LocalPaths.path(location), LocalPaths.path(scratchFolder), mode);
  }

  @Override
  public void delete(String location) throws IOException {
    Files.deleteIfExists(LocalPaths.path(location));
  }

  /** Serves plain paths too. */
  @AutoService(Store.Provider.class)
  public static final class Registration implements Store.Provider {
    @Override
    public String scheme() {
      return "file";
    }

    @Override
    public Store create(Storage settings) {
      return new LocalStore();
    }
  }
}
