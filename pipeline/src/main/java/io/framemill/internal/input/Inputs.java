package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.Sink;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Tables;
import io.framemill.spi.internal.NameOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Streams the rows of {@code --input}, whatever kind of input it is. */
public final class Inputs {
  private Inputs() {}

  /**
   * Hands over each row. Rows of one id are not yet merged.
   *
   * @param notes takes what the user should be told, such as the mapping of columns
   * @throws UsageException if the input is wrong, or has no video
   */
  public static void read(
      InputSpec input, LabelMap labels, Consumer<String> notes, Sink<VideoRequest> requests)
      throws IOException {
    read(input, labels, notes, requests, row -> {});
  }

  /** Also hands over which videos each row of a manifest has, also beyond the limit. */
  public static void read(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests,
      Sink<ListedRow> listedRows)
      throws IOException {
    String root =
        requireNonNullElse(
            input.videoRoot(), Locations.parent(requireNonNullElse(input.images(), "/")));
    AtomicLong rows = new AtomicLong();
    Set<Long> admitted = new HashSet<>();
    // The side files add to the annotations of the latest row.
    Map<ListedRow.Member, ListedRow.Member> rewritten = new HashMap<>();
    try (SideFile captions =
            input.captions() == null
                ? null
                : new SideFile(input, "--captions", input.captions(), notes);
        SideFile images =
            input.images() == null
                ? null
                : new SideFile(input, "--images", input.images(), notes)) {
      Sink<VideoRequest> take =
          listed -> {
            VideoRequest request =
                captions == null
                    ? listed
                    : withCaption(listed, Secrets.removeFrom(captions.next(listed)));
            request = images == null ? request : withImage(request, root, images.next(listed));
            if (!request.equals(listed) && !listed.annotations().isEmpty()) {
              rewritten.put(ListedRow.Member.of(listed), ListedRow.Member.of(request));
            }
            rows.incrementAndGet();
            if (!input.isLimited() || isAmongFirst(input.limit(), request, admitted)) {
              requests.accept(request);
            }
          };
      if (captions == null && images == null) {
        list(input, labels, notes, () -> admitted.size() == input.limit(), take, listedRows);
      } else {
        listInOrder(
            input,
            labels,
            notes,
            take,
            row -> {
              listedRows.accept(row.with(video -> rewritten.getOrDefault(video, video)));
              rewritten.clear();
            });
      }
      if (rows.get() == 0) {
        throw noVideo(input);
      }
      for (SideFile side : Stream.of(captions, images).filter(Objects::nonNull).toList()) {
        side.requireEnd();
      }
    }
  }

  public static UsageException noVideo(InputSpec input) {
    return new UsageException(
        "--input: there is no video in "
            + Locations.scrub(input.input())
            + (input.jq() == null ? "" : " that --jq leaves"));
  }

  private static boolean isAmongFirst(long limit, VideoRequest request, Set<Long> admitted) {
    long id = Hashes.of(request.id());
    if (admitted.size() < limit) {
      admitted.add(id);
    }
    return admitted.contains(id);
  }

  /** Lists videos as the lines of a side file count them: in a manifest's order, else by name. */
  private static void listInOrder(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests,
      Sink<ListedRow> rows)
      throws IOException {
    if (Tables.isManifestName(input.input())) {
      list(input, labels, notes, () -> false, requests, rows);
      return;
    }
    List<VideoRequest> listed = new ArrayList<>();
    list(input, labels, notes, () -> false, listed::add, rows);
    List<VideoRequest> inOrder = NameOrder.sorted(listed, request -> request.location().describe());
    if (!inOrder.equals(listed)) {
      notes.accept(
          "Lines go with the videos by the value of the numbers in their names, as 2.mp4 before"
              + " 10.mp4; for another order, list the videos in a .txt file");
    }
    long rank = 0;
    for (VideoRequest video : inOrder) {
      requests.accept(video.ranked(++rank));
    }
  }

  /** Takes a test of whether there are enough videos, so that further archives are not scanned. */
  private static void list(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      BooleanSupplier enough,
      Sink<VideoRequest> requests,
      Sink<ListedRow> rows)
      throws IOException {
    List<InputPart> parts = InputPart.of(input);
    if (parts.isEmpty()) {
      listWhole(
          input,
          labels,
          notes,
          request -> requests.accept(request.withIdPrefix(input.idPrefix())),
          rows);
    }
    for (int at = 0; at < parts.size() && !enough.getAsBoolean(); at++) {
      parts.get(at).read(input, labels, notes, requests, rows);
    }
  }

  private static void listWhole(
      InputSpec input,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests,
      Sink<ListedRow> rows)
      throws IOException {
    String location = input.input();
    Optional<FileInfo> item =
        Locations.isNamed(location)
            ? Optional.of(new FileInfo(location, 0, "", false))
            : input.storage().stat(location);
    Sink<VideoRequest> labelled = video -> requests.accept(labels.withClassOfFolder(video));
    if (item.isPresent() && !item.get().folder() && Tables.isManifestName(location)) {
      new Manifest(input, labels, notes, labelled, rows).read(item.get());
    } else if (input.sidecars()) {
      SidecarRows beside = new SidecarRows(input, labels, notes, labelled);
      find(input, item, notes, beside);
      beside.finish();
    } else if ((!input.columns().isEmpty() && item.isPresent()) || input.jq() != null) {
      throw new UsageException(
          (input.jq() == null ? "--columns" : "--jq")
              + " needs a manifest (.txt, .csv, .tsv, .jsonl, .json or .parquet) as --input, or"
              + " --sidecars"
              + (item.isEmpty() ? "; there is no file " + Locations.scrub(location) : ""));
    } else {
      find(input, item, notes, video -> requests.accept(labels.requireClassOfFolder(video)));
    }
  }

  /** Finds the videos of an input that is no manifest. */
  private static void find(
      InputSpec input, Optional<FileInfo> item, Consumer<String> notes, Sink<VideoRequest> requests)
      throws IOException {
    String location = input.input();
    if (item.isEmpty()) {
      Glob glob = Glob.ofInput(location);
      new Folders(input, glob.folder(), notes, requests).list(glob);
    } else if (item.get().folder()) {
      new Folders(input, location, notes, requests).listAll();
    } else {
      Optional<String> split =
          Archive.adviceOnPart(location).filter(advice -> !VideoLocation.isVideoName(location));
      if (split.isPresent()) {
        throw new UsageException("--input: " + split.get());
      }
      requests.accept(VideoRequest.single(location, null));
    }
  }

  private static VideoRequest withCaption(VideoRequest request, String caption) throws IOException {
    return request.with(request.image(), caption, annotated(request, ColumnRole.CAPTION, caption));
  }

  private static VideoRequest withImage(VideoRequest request, String root, String image)
      throws IOException {
    return request.with(
        Locations.resolve(root, image),
        request.caption(),
        annotated(request, ColumnRole.IMAGE, Locations.scrub(image)));
  }

  private static List<String> annotated(VideoRequest request, ColumnRole role, String value)
      throws IOException {
    ObjectNode row =
        request.annotations().isEmpty()
            ? Json.object()
            : (ObjectNode) Json.MAPPER.readTree(request.annotations().get(0));
    return List.of(Json.text(row.put(role.key(), value)));
  }
}
