package io.framemill.internal.export;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.Parallel;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.RowList;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.table.SeveralVideos;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a dataset's manifests, each with a view of every one of its videos. The Python
 * package joins them by the same rules.
 */
final class JoinedRows {
  /**
   * One row.
   *
   * @param text its cells, as JSON
   * @param root where its relative paths start; null if that is not recorded
   * @param views the id of a view of each of its videos
   */
  record Joined(String text, @Nullable String root, List<String> views) {}

  /**
   * A stored video.
   *
   * @param unclaimed its annotations that no row has been found for yet
   * @param views their ids, by the numbers of clip and view
   */
  private record Stored(
      String source,
      Map<ListedRow.Member, Deque<String>> unclaimed,
      SortedMap<Long, String> views) {}

  private final SortedMap<String, Stored> videos = new TreeMap<>();
  private final Set<String> chosen = new HashSet<>();
  private final List<Joined> whole = new ArrayList<>();
  private long lacking;
  private long unknown;

  private JoinedRows() {}

  static JoinedRows of(ExportSource source) throws IOException {
    JoinedRows rows = new JoinedRows();
    Parallel.forEach(
        List.copyOf(source.chosen().entrySet()),
        shard -> rows.notice(source.dataset().views(shard.getKey()), shard.getValue()));
    Set<String> absent = new HashSet<>();
    Set<JsonNode> ofEarlierLists = new HashSet<>();
    for (RowList list : RowList.of(source.dataset())) {
      Set<JsonNode> withoutVideo = new HashSet<>();
      list.read(
          row -> {
            JsonNode cells = row.cells();
            if (cells == null) {
              row.videos().stream()
                  .map(ListedRow.Member::id)
                  .filter(id -> !rows.videos.containsKey(id))
                  .forEach(absent::add);
              rows.takeListed(row);
            } else if (!ofEarlierLists.contains(cells)) {
              // Two versions of a manifest give such a row once, as they do a row with a video.
              withoutVideo.add(cells);
              rows.whole.add(new Joined(Json.text(cells), row.root(), List.of()));
            }
          });
      ofEarlierLists.addAll(withoutVideo);
    }
    rows.takeUnlisted();
    // A video without clips that no list names had one row at least.
    long all = requireNonNull(source.descriptor().counts()).videos();
    rows.lacking += Math.max(0, all - rows.videos.size() - absent.size());
    return rows;
  }

  /** Returns those that have all their videos, in their manifests' order. */
  List<Joined> whole() {
    return whole;
  }

  /** Returns how many lack a video that failed, or a clip that was dropped. */
  long lacking() {
    return lacking;
  }

  /** Returns how many name several videos, but are in no list that says which. */
  long unknown() {
    return unknown;
  }

  private synchronized void notice(List<Row> views, Selection.Chosen some) {
    for (Row view : views) {
      RowHeader header = view.header();
      RowPosition place = header.position();
      videos
          .computeIfAbsent(header.video().videoId(), id -> stored(header.video()))
          .views
          .put((long) place.clip() << 32 | place.view(), header.id());
      if (some.has(header.id())) {
        chosen.add(header.id());
      }
    }
  }

  private static Stored stored(VideoMetadata video) {
    Map<ListedRow.Member, Deque<String>> annotations = new LinkedHashMap<>();
    for (String text : video.annotations()) {
      annotations
          .computeIfAbsent(ListedRow.Member.of(video.videoId(), text), any -> new ArrayDeque<>(1))
          .add(text);
    }
    return new Stored(video.source(), annotations, new TreeMap<>());
  }

  private void takeListed(RowList.Line row) {
    List<Optional<String>> texts = row.videos().stream().distinct().map(this::claim).toList();
    List<Stored> present =
        row.videos().stream()
            .map(video -> videos.get(video.id()))
            .filter(Objects::nonNull)
            .toList();
    if (texts.stream().allMatch(Optional::isPresent)) {
      join(texts.get(0).orElseThrow(), row.root(), present);
    } else if (present.size() < row.videos().size()
        || texts.stream().anyMatch(Optional::isPresent)) {
      lacking++;
    }
    // Otherwise the row has been edited, and its videos keep what it said until they are refreshed.
  }

  private Optional<String> claim(ListedRow.Member video) {
    return Optional.ofNullable(videos.get(video.id()))
        .map(stored -> stored.unclaimed.get(video))
        .map(Deque::poll);
  }

  /** Any other annotation is a row of one video, unless it shows that it had more. */
  private void takeUnlisted() {
    Set<String> ofSeveral = new HashSet<>();
    for (Stored video : videos.values()) {
      for (String text : video.unclaimed.values().stream().flatMap(Deque::stream).toList()) {
        if (SeveralVideos.seemToBeIn(Json.tree(text).orElseThrow(), video.source)) {
          ofSeveral.add(text);
        } else {
          join(text, null, List.of(video));
        }
      }
    }
    unknown = ofSeveral.size();
  }

  /** Videos that have several clips or views are joined number by number. */
  private void join(String text, @Nullable String root, List<Stored> members) {
    for (long place :
        members.stream()
            .flatMap(video -> video.views.keySet().stream())
            .distinct()
            .sorted()
            .toList()) {
      List<String> views =
          members.stream().map(video -> video.views.get(place)).filter(chosen::contains).toList();
      if (views.size() == members.size()) {
        whole.add(new Joined(text, root, views));
      } else {
        lacking++;
      }
    }
  }
}
