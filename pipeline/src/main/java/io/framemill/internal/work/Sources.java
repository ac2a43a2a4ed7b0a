package io.framemill.internal.work;

import io.framemill.internal.Hashes;
import io.framemill.internal.input.Entry;
import io.framemill.internal.input.Media;
import io.framemill.internal.input.Order;
import io.framemill.internal.storage.Item;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Blob;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the files of an order, and notes their versions. */
final class Sources {
  /** The default time limit allows for indexing by decoding, at this many bytes a second. */
  private static final double SLOWEST_BYTES_PER_SECOND = 50_000;

  private final Storage storage;
  private final Watch watch;
  private final List<String> versions = new ArrayList<>();
  private final BitSet withoutRanges = new BitSet();

  Sources(Storage storage, Watch watch) {
    this.storage = storage;
    this.watch = watch;
  }

  /** Looks up an entry's video, and takes its image and mask into the fingerprint. */
  Source of(Entry entry) throws VideoException, IOException {
    Source source = of(entry.order().media());
    for (String extra :
        Stream.of(entry.order().image(), entry.order().mask()).filter(Objects::nonNull).toList()) {
      // Whether one that is missing matters is for the recipe to say.
      Optional<Item> item =
          Locations.isNamed(extra) ? Optional.empty() : storage.stat(extra, watch);
      item.ifPresentOrElse(this::note, () -> versions.add(""));
    }
    return source;
  }

  private Source of(Media media) throws VideoException, IOException {
    if (media.list()) {
      List<Blob> images = new ArrayList<>();
      for (String location : media.locations()) {
        watch.checkDeadline();
        images.add(file(location));
      }
      return new Source.ImageList(images);
    }
    String location = media.locations().get(0);
    if (Locations.isNamed(location)) {
      return new Source.Named(location);
    }
    Item item = storage.find(location, watch);
    if (!item.folder()) {
      return new Source.File(blob(item));
    }
    List<Blob> files = new ArrayList<>();
    for (Item file : storage.list(location)) {
      versions.add(file.name());
      files.add(blob(file));
    }
    return new Source.Folder(files);
  }

  Blob file(String location) throws VideoException, IOException {
    Item item = storage.find(location, watch);
    if (item.folder()) {
      throw new VideoException(
          Reason.UNREADABLE, Locations.scrub(location) + " is a folder; name a file");
    }
    return blob(item);
  }

  private Blob blob(Item item) throws IOException {
    note(item);
    watch.allow(Math.max(0, item.size()) / SLOWEST_BYTES_PER_SECOND);
    return storage.blob(item, watch);
  }

  private void note(Item file) {
    withoutRanges.set(versions.size(), !file.hasRanges());
    versions.add(file.size() + "@" + file.version());
  }

  /**
   * Returns what changes when a file that was looked up does, or the entry's rows.
   *
   * @param stored the dataset's fingerprint of this video, if any. Older ones mark the files of a
   *     server without ranges, and still count.
   */
  String fingerprint(Entry entry, @Nullable String stored) {
    if (stored != null && !withoutRanges.isEmpty()) {
      List<String> marked = new ArrayList<>(versions);
      withoutRanges.stream().forEach(file -> marked.set(file, versions.get(file) + " whole"));
      if (stored.equals(fingerprint(marked, entry))) {
        return stored;
      }
    }
    return fingerprint(versions, entry);
  }

  private static String fingerprint(List<String> versions, Entry entry) {
    Order order = entry.order();
    return Hashes.hex(
        versions,
        order.start(),
        order.end(),
        order.params(),
        entry.label(),
        entry.labelIndex(),
        entry.caption(),
        entry.annotations());
  }
}
