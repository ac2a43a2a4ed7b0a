package io.framemill.internal.input;

import static java.util.Comparator.comparingLong;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.config.Flags;
import io.framemill.internal.storage.Locations;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A video as the input lists it.
 *
 * @param line the line of its first row; its rank, where there is no manifest
 * @param rank that row's place in the input, since one line of JSON can hold many
 * @param annotations its manifest rows, as JSON
 */
public record Entry(
    String id,
    long line,
    long rank,
    Order order,
    @Nullable String label,
    @Nullable Long labelIndex,
    @Nullable String caption,
    List<String> annotations)
    implements Serializable {

  /** Ends the id that stands for whatever lies in a folder that could not be listed. */
  static final String UNLISTED = "/*";

  public static boolean isUnlistedFolder(String id) {
    return id.endsWith(UNLISTED);
  }

  /** Returns the one video at a path or URL, under the id that a job would give it. */
  public static Entry single(String typed) {
    String location = Locations.absolute(Media.withoutAlias(typed));
    return new Entry(
        Locations.isNamed(location) ? location : Locations.name(location),
        1,
        1,
        Order.whole(location),
        null,
        null,
        null,
        List.of());
  }

  /** Returns the one video at a path or URL, under the id that {@code --id} gives, if any. */
  public static Entry single(String typed, Flags flags) {
    Entry video = single(typed);
    return new Entry(
        flags.find(Flags.ID_KEY).orElse(video.id), 1, 1, video.order, null, null, null, List.of());
  }

  /** Joins the rows of one id into one video. */
  public static Entry merge(List<Entry> rows, String input) {
    List<Entry> inOrder = rows.stream().sorted(comparingLong(Entry::rank)).toList();
    Entry first = inOrder.get(0);
    for (Entry other : inOrder) {
      if (!other.order.equals(first.order)) {
        throw new UsageException(
            "%s: lines %s and %s have the id %s, but differ in video, range, params, image or mask; give each an id of its own, or drop the ids with --columns=id="
                .formatted(Locations.scrub(input), first.line, other.line, Words.quoted(first.id)));
      }
    }
    List<String> all = inOrder.stream().flatMap(row -> row.annotations.stream()).toList();
    return new Entry(
        first.id,
        first.line,
        first.rank,
        first.order,
        first.label,
        first.labelIndex,
        first.caption,
        all);
  }
}
