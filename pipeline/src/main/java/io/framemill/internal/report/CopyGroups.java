package io.framemill.internal.report;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.Spread;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Some groups of copies in a dataset, each with the clip that they copy, as a page shows them. */
final class CopyGroups {
  private static final int MAX_GROUPS = 24;
  private static final int MAX_COPIES = 5;
  private static final int SIDE = 240;

  /**
   * A clip of a group.
   *
   * @param pictures its first and last frames, as JPEG in Base64; none if it cannot be read
   */
  record Member(String role, String id, String source, List<String> pictures) {}

  /** A group, and how many of its copies are not shown. */
  record Group(List<Member> members, List<Integer> more) {}

  /** The groups of one column. */
  record Section(String title, List<Group> groups) {}

  private record Seen(String source, List<String> pictures) {}

  private final Map<String, Seen> seen = new HashMap<>();

  private CopyGroups() {}

  static List<Section> of(Dataset dataset) throws IOException {
    List<Section> sections = new ArrayList<>();
    for (AddedColumn column : AddedColumn.of(dataset)) {
      Map<String, SortedSet<String>> copies =
          column.info().marksCopies() ? copiesByOriginal(column) : Map.of();
      if (!copies.isEmpty()) {
        sections.add(section(dataset, column.info().against(), copies));
      }
    }
    return sections;
  }

  private static Map<String, SortedSet<String>> copiesByOriginal(AddedColumn column)
      throws IOException {
    Map<String, SortedSet<String>> copies = new TreeMap<>();
    for (FileInfo file : column.files()) {
      for (ColumnEntry entry : column.entries(file)) {
        if (entry.copyOf() != null) {
          copies.computeIfAbsent(entry.copyOf(), any -> new TreeSet<>()).add(entry.id());
        }
      }
    }
    return copies;
  }

  private static Section section(
      Dataset dataset, Optional<String> against, Map<String, SortedSet<String>> all)
      throws IOException {
    Map<String, List<String>> shown = new LinkedHashMap<>();
    all.entrySet().stream()
        .sorted(comparingInt(group -> -group.getValue().size()))
        .limit(MAX_GROUPS)
        .forEach(
            group ->
                shown.put(group.getKey(), group.getValue().stream().limit(MAX_COPIES).toList()));
    CopyGroups copies = new CopyGroups();
    copies.read(dataset, shown.values().stream().flatMap(List::stream).collect(toSet()));
    CopyGroups originals = new CopyGroups();
    try {
      originals.read(
          against.map(root -> new Dataset(dataset.storage(), root)).orElse(dataset),
          shown.keySet());
    } catch (IOException | UsageException | JobException e) {
      if (against.isEmpty()) {
        throw e;
      }
      // The other dataset may have moved since, and the ids are still worth showing.
    }
    List<Group> groups = new ArrayList<>();
    shown.forEach(
        (original, some) ->
            groups.add(
                new Group(
                    Stream.concat(
                            Stream.of(
                                originals.member(against.isEmpty() ? "Kept" : "There", original)),
                            some.stream().map(id -> copies.member("Copy", id)))
                        .toList(),
                    Stream.of(requireNonNull(all.get(original)).size() - some.size())
                        .filter(more -> more > 0)
                        .toList())));
    return new Section(
        against.map(root -> "Clips that " + root + " has too").orElse("Duplicates")
            + ": "
            + Words.count(all.size(), "group")
            + (all.size() > MAX_GROUPS ? ", of which the largest are shown" : ""),
        groups);
  }

  private void read(Dataset dataset, Set<String> ids) throws IOException {
    TensorFormat tensor =
        dataset.descriptor().orElseThrow(() -> new NoSuchFileException(dataset.root())).tensor();
    for (ShardLine shard :
        dataset.shardsOf(ids.stream().map(RowHeader::videoOf).collect(toSet()))) {
      dataset.read(
          dataset.storage().find(dataset.path(Dataset.Folder.DATA, shard.name())),
          row -> ids.contains(row.id()),
          row -> {
            List<String> ends = new ArrayList<>();
            try {
              FrameEncoding.of(row.header())
                  .pictures(
                      row,
                      Spread.slots(2, row.header().frames()),
                      tensor,
                      (slot, frame) ->
                          ends.add(
                              Base64.getEncoder()
                                  .encodeToString(Images.toShow(frame.rgb(), SIDE))));
            } catch (VideoException e) {
              throw dataset.unreadable(row.header(), e);
            }
            seen.put(row.header().id(), new Seen(row.header().video().size().toString(), ends));
          });
    }
  }

  private Member member(String role, String id) {
    Seen clip = seen.getOrDefault(id, new Seen("not found", List.of()));
    return new Member(role, id, clip.source, clip.pictures);
  }
}
