package io.framemill.internal.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Hashes;
import io.framemill.internal.Parallel;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.columns.FramesHash;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.ImageEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.internal.trainers.ChatSet;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The files that exported conversations point to. Each is named by its content, so one that is
 * there is right, and the old conversations stay whole until the new ones replace them.
 */
final class MediaFiles {
  private static final String FOLDER = "media";
  private static final Pattern OWN =
      Pattern.compile(
          FOLDER + "/[0-9a-f]{2}/(" + ClipNames.FORM + "-\\d{5,}-)?[0-9a-f]{16}\\.\\w+");

  /** A view's files, relative to the folder, and what a trainer is to know of them. */
  record Frames(List<String> paths, ChatSet.Video video) {}

  private final ExportFolder folder;
  private final Set<String> present = new HashSet<>();
  private final Set<String> used = ConcurrentHashMap.newKeySet();
  private final Set<String> missing = new TreeSet<>();

  MediaFiles(ExportFolder folder) throws IOException {
    this.folder = folder;
    folder
        .storage()
        .list(
            folder.location(FOLDER),
            2,
            file -> present.add(Locations.relative(folder.root(), file.location())),
            unreadable -> {});
  }

  /** Writes the frames of some views, and returns them by their view's id. */
  Map<String, Frames> writeFrames(ExportSource source, Set<String> views) throws IOException {
    Map<String, Frames> all = new ConcurrentHashMap<>();
    Dataset dataset = source.dataset();
    TensorFormat tensor = source.descriptor().tensor();
    Parallel.map(
        List.copyOf(source.toRead().keySet()),
        Runtime.getRuntime().availableProcessors(),
        shard -> {
          List<RowHeader> parts = new ArrayList<>();
          List<String> paths = new ArrayList<>();
          dataset.read(
              dataset.intact(shard),
              row -> views.contains(row.viewId()),
              part -> {
                parts.add(part.header());
                try {
                  paths.addAll(write(part, paths.size(), tensor));
                } catch (VideoException e) {
                  throw dataset.unreadable(part.header(), e);
                }
                if (parts.size() == part.header().position().parts()) {
                  RowHeader view = RowHeader.join(parts);
                  all.put(
                      view.id(),
                      new Frames(
                          List.copyOf(paths),
                          new ChatSet.Video(
                              view.size(), view.modelTimestamps(), view.sampleFps())));
                  parts.clear();
                  paths.clear();
                }
              });
          return shard;
        });
    return all;
  }

  /** Stored images are written as they are, and any other frames as PNG, so nothing is lost. */
  private List<String> write(Row part, int framesBefore, TensorFormat tensor)
      throws VideoException, IOException {
    RowHeader header = part.header();
    FrameEncoding stored = FrameEncoding.of(header);
    boolean areImages = stored instanceof ImageEncoding;
    FramesHash frames = new FramesHash();
    frames.add(part);
    String start =
        "%s/%.2s/%s-"
            .formatted(FOLDER, ClipNames.hashOf(header.video().videoId()), ClipNames.of(header));
    String end =
        "-"
            + Hashes.hex(frames, header.size(), tensor)
            + (stored instanceof ImageEncoding.Jpeg ? ".jpg" : ".png");
    List<String> paths =
        IntStream.range(0, header.frames())
            .mapToObj(slot -> start + String.format(Locale.ROOT, "%05d", framesBefore + slot) + end)
            .toList();
    int[] wanted =
        IntStream.range(0, paths.size()).filter(slot -> isNew(paths.get(slot))).toArray();
    byte[][] images = areImages ? part.files().toArray(byte[][]::new) : new byte[paths.size()][];
    if (!areImages && wanted.length > 0) {
      stored.pictures(
          part,
          wanted,
          tensor,
          (slot, frame) -> images[slot] = Images.encode(frame.rgb(), new ImageEncoding.Png(), 0));
    }
    for (int slot : wanted) {
      folder.put(paths.get(slot), images[slot]);
    }
    return paths;
  }

  private boolean isNew(String path) {
    return used.add(path) && !present.contains(path);
  }

  /**
   * Returns the path by which a trainer finds an image or a sound of a manifest's. One that lies in
   * a bucket, an archive or the manifest itself is copied here.
   *
   * @param root where relative paths start, if that is known
   */
  String pathOf(JsonNode cell, @Nullable String root) throws IOException {
    String named = cell.isObject() ? cell.path("path").asText("") : cell.asText();
    if (cell.hasNonNull("bytes")) {
      String path = copyPath(named, cell.get("bytes").asText());
      if (isNew(path)) {
        folder.put(path, cell.get("bytes").binaryValue());
      }
      return path;
    }
    if (named.startsWith("data:")) {
      return named;
    }
    String location = root == null ? named : Locations.resolve(root, named);
    if (Locations.isHttp(location) && Archive.containerOf(location).isEmpty()) {
      return location;
    }
    Optional<FileInfo> file =
        folder.storage().stat(Locations.absolute(location)).filter(it -> !it.folder());
    if (file.isEmpty()) {
      missing.add(location);
      return location;
    }
    if (file.get().member() == null
        && Locations.isLocal(location)
        && Locations.isLocal(folder.root())) {
      return file.get().location();
    }
    String path = copyPath(location, location + file.get().version());
    if (isNew(path)) {
      folder.copy(file.get(), path);
    }
    return path;
  }

  private static String copyPath(String name, String content) {
    String extension = Locations.extension(name);
    return "%1$s/%2$.2s/%2$s.%3$s"
        .formatted(FOLDER, Hashes.hex(content), extension.matches("\\w{1,5}") ? extension : "bin");
  }

  /** Returns the images and sounds that were not found. */
  Set<String> missing() {
    return missing;
  }

  /** Removes the files of earlier exports that no conversation has now, and counts them. */
  long removeUnused() throws IOException {
    List<String> unused =
        present.stream()
            .filter(path -> !used.contains(path) && OWN.matcher(path).matches())
            .toList();
    Parallel.forEach(unused, path -> folder.storage().delete(folder.location(path)));
    return unused.size();
  }
}
