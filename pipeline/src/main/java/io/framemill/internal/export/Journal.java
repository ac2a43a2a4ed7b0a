package io.framemill.internal.export;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.NumberedFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What exports wrote into a folder, which is how a later one tells a person's changes from its own
 * work.
 *
 * <p>It is a run of numbered pages, of which a later overrules an earlier. A page goes before each
 * batch of files and another after it, so a killed export's files are never taken for edits. Only
 * one export can create a page, so of two in a bucket, which has no lock, one stops at its next.
 */
final class Journal {

  // A batch is held in memory, and costs two pages.
  private static final int BATCH_BYTES = 32 << 20;
  private static final int BATCH_CLIPS = 500;

  /**
   * What export wrote of one clip.
   *
   * @param placed whether its video was put there and left there, so that its absence is a deletion
   * @param videos the checksums of a video that nobody has changed
   * @param captions those of such a caption
   */
  record Written(String clip, boolean placed, Set<String> videos, Set<String> captions) {
    static Written nothing(String clip) {
      return new Written(clip, false, Set.of(), Set.of());
    }

    /**
     * Returns what stands for a caption that is being written. A person's is marked, since only
     * another person's may take its place: the dataset can lose it, and the folder then has the
     * only copy.
     */
    static String mark(String caption, boolean isByAPerson) {
      return (isByAPerson ? "person:" : "") + ExportFolder.checksumOfCaption(caption);
    }

    /** Returns whether a caption in the folder may give way to the dataset's. */
    boolean yields(String caption, boolean toAPerson) {
      return captions.contains(mark(caption, false)) || captions.contains(mark(caption, toAPerson));
    }

    /** Returns what holds at any moment on the way from this to another. */
    Written or(Written other) {
      return new Written(
          clip,
          placed && other.placed,
          Stream.concat(videos.stream(), other.videos.stream()).collect(toSet()),
          Stream.concat(captions.stream(), other.captions.stream()).collect(toSet()));
    }
  }

  /**
   * The dataset that a folder belongs to, and where that was last exported from.
   *
   * @param quantizer that of the last export; null if it was not recorded
   */
  record Owner(String id, String location, @Nullable Integer quantizer) {}

  record Page(Owner dataset, Collection<Written> clips) {}

  /** One step with a file of the folder. */
  @FunctionalInterface
  interface Change {
    void apply() throws IOException;
  }

  private final ExportFolder folder;
  private final NumberedFiles files;
  private final Owner owner;
  private final SortedMap<String, Written> clips = new TreeMap<>();
  private final List<String> pages = new ArrayList<>();
  private @Nullable Owner earlierOwner;
  private long lastPage;

  private final List<Written> batch = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private long batchBytes;

  /** Reads a folder's journal, for an export of some dataset. */
  Journal(ExportFolder folder, Owner owner) throws IOException {
    this.folder = folder;
    this.owner = owner;
    files = new NumberedFiles(folder.storage(), folder.location(ExportFolder.inState("journal")));
    for (Map.Entry<Long, FileInfo> file : files.list().entrySet()) {
      Page page = read(file.getValue());
      earlierOwner = page.dataset;
      page.clips.forEach(this::note);
      pages.add(file.getValue().location());
      lastPage = file.getKey();
    }
  }

  private Page read(FileInfo file) {
    try {
      return folder.storage().read(file, Page.class);
    } catch (IOException e) {
      throw new JobException(
          "%s; if that lasts, remove %s, and the next export takes all that differs for your edits"
              .formatted(Words.cause(e), files.folder()),
          e);
    }
  }

  Optional<Owner> earlierOwner() {
    return Optional.ofNullable(earlierOwner);
  }

  /** Returns the names of the clips that it knows. */
  List<String> clips() {
    return List.copyOf(clips.keySet());
  }

  boolean knows(String clip) {
    return clips.containsKey(clip);
  }

  Written of(String clip) {
    return clips.getOrDefault(clip, Written.nothing(clip));
  }

  /** Notes what is so already. It is stored by the next {@link #save}. */
  void note(Written clip) {
    clips.put(clip.clip, clip);
  }

  void forget(String clip) {
    clips.remove(clip);
  }

  /**
   * Changes a clip's files, now or by the next {@link #flush}.
   *
   * @param after what holds once they are changed
   * @param bytes what the steps hold in memory until then
   */
  void change(Written after, List<Change> steps, long bytes) throws IOException {
    if (steps.isEmpty()) {
      note(after);
      return;
    }
    batch.add(after);
    changes.addAll(steps);
    batchBytes += bytes;
    if (batchBytes > BATCH_BYTES || batch.size() == BATCH_CLIPS) {
      flush();
    }
  }

  void flush() throws IOException {
    if (batch.isEmpty()) {
      return;
    }
    append(batch.stream().map(after -> of(after.clip).or(after)).toList());
    for (Change change : changes) {
      change.apply();
    }
    append(batch);
    batch.forEach(this::note);
    batch.clear();
    changes.clear();
    batchBytes = 0;
  }

  /** Stores all that it knows as one page, in the place of the others. */
  void save() throws IOException {
    List<String> older = List.copyOf(pages);
    pages.clear();
    append(clips.values());
    for (String page : older) {
      folder.storage().delete(page);
    }
  }

  private void append(Collection<Written> some) throws IOException {
    String location = files.location(++lastPage);
    byte[] page = Json.bytes(new Page(owner, some));
    // A quicker export may have used this number, and have removed that page since.
    if (!Draft.fill(folder.draft(location, Draft.Mode.KEEP_EXISTING), out -> out.write(page))
        || files.list().higherKey(lastPage) != null) {
      throw new UsageException(ExportFolder.busy(folder.root()));
    }
    pages.add(location);
  }
}
