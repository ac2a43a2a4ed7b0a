package io.framemill.internal.request;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import io.framemill.UsageException;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the input asks to have made of one video.
 *
 * @param line the line of its first manifest row; its rank, where there is no manifest
 * @param rank that row's place in the input, since one line of JSON can hold many
 * @param start where its range starts, in seconds
 * @param end where its range ends, in seconds
 * @param params {@code key=value} words, not yet checked
 * @param annotations its manifest rows, as JSON
 * @param textSources the kinds of text for which the input has a cell or a file, empty or not
 */
public record VideoRequest(
    String id,
    long line,
    long rank,
    VideoLocation location,
    @Nullable Double start,
    @Nullable Double end,
    String params,
    @Nullable String image,
    @Nullable String mask,
    @Nullable String label,
    @Nullable Long labelIndex,
    @Nullable String caption,
    List<String> annotations,
    Set<TextKind> textSources)
    implements Serializable {
  /** Puts the ranges of a file side by side, in the order in which they lie in it. */
  public static final Comparator<VideoRequest> BY_FILE =
      comparing(VideoRequest::file)
          .thenComparingDouble(request -> requireNonNullElse(request.start, 0.0))
          .thenComparing(VideoRequest::id);

  /** Every row repeats its video's text, and holds it in memory several times over. */
  public static final long MAX_TEXT_BYTES = 16 << 20;

  /**
   * Ends the id that stands for whatever lies in a folder or an archive that could not be listed.
   */
  public static final String UNREAD = "/*";

  public static boolean standsForUnread(String id) {
    return id.endsWith(UNREAD);
  }

  /** Stands in for a video of a dataset that the input does not list. */
  public static VideoRequest ofStored(String id, String source) {
    return whole(id, 0, source);
  }

  /**
   * Asks for all of the video at a path or URL, by default under the id that a job would give it.
   */
  public static VideoRequest single(String typed, @Nullable String id) {
    String location = VideoLocation.ofTyped(typed);
    return whole(
        requireNonNullElse(
            id, Locations.isNamed(location) ? Locations.scrub(location) : Locations.name(location)),
        1,
        location);
  }

  public static VideoRequest whole(String id, long rank, String location) {
    return whole(id, rank, VideoLocation.of(location));
  }

  public static VideoRequest whole(String id, long rank, VideoLocation location) {
    return new VideoRequest(
        id, rank, rank, location, null, null, "", null, null, null, null, null, List.of(),
        Set.of());
  }

  /** Joins the rows of one id into one request. */
  public static VideoRequest merge(List<VideoRequest> rows, String input) {
    List<VideoRequest> inOrder = rows.stream().sorted(comparingLong(VideoRequest::rank)).toList();
    VideoRequest first = inOrder.get(0);
    List<String> all = new ArrayList<>(first.annotations);
    for (VideoRequest other : inOrder.subList(1, inOrder.size())) {
      if (!other.work().equals(first.work())) {
        throw new UsageException(
            "%s: lines %s and %s have the id %s, but differ in video, range, params, image or mask%s; give each an id of its own, or drop the ids with --columns=id="
                .formatted(
                    Locations.scrub(input),
                    first.line,
                    other.line,
                    Words.quoted(first.id),
                    difference(first.location, other.location)));
      }
      all.addAll(other.annotations);
    }
    return first.with(first.image, first.caption, all);
  }

  private static String difference(VideoLocation one, VideoLocation other) {
    if (one.equals(other)) {
      return "";
    }
    return one.brief().equals(other.brief())
        ? " (" + one.brief() + ", with two queries, which ids do not keep)"
        : " (" + one.brief() + " and " + other.brief() + ")";
  }

  /**
   * Returns whether it stands for a part of the input that could not be read, and that may list
   * videos or give them their ids.
   */
  public boolean hidesInput() {
    FileInfo found = location.found();
    return standsForUnread(id)
        || (found != null
            && found.member() instanceof Member.Broken broken
            && broken.reason() != Reason.UNREADABLE);
  }

  /** Returns what requests have in common that ask for the same frames and tensors. */
  public List<@Nullable Object> work() {
    return Arrays.asList(location, start, end, params, image, mask);
  }

  /** Returns where its video is, and its image and mask. */
  public List<String> allLocations() {
    List<String> all = new ArrayList<>(location.locations());
    Optional.ofNullable(image).ifPresent(all::add);
    Optional.ofNullable(mask).ifPresent(all::add);
    return all;
  }

  /** Returns the same, without a video that has been found in an archive already. */
  public List<String> locationsToLookUp() {
    List<String> all = allLocations();
    return location.found() == null ? all : all.subList(1, all.size());
  }

  /**
   * Returns what the requests for one file have in common. A generated video shares with none, and
   * one in Parquet with its row group.
   */
  public String file() {
    return location.isNamed()
        ? id
        : location
            .parquetCell()
            .map(Member.InParquet::chunk)
            .orElseGet(() -> String.join("\n", location.locations()));
  }

  /** Returns whether it is a video with no label, and no cell that could have given one. */
  public boolean mayTakeLabel() {
    return label == null
        && !textSources.contains(TextKind.LABEL)
        && !standsForUnread(id)
        && !location.isNamed()
        && !location.list();
  }

  /** Returns the names of the folder that it lies in and of those in its id, the nearest first. */
  public List<String> folders() {
    List<String> names = new ArrayList<>(List.of(id.split("/", -1)));
    Collections.reverse(names);
    names.set(0, Locations.name(Locations.parent(location.locations().get(0))));
    return names;
  }

  public VideoRequest withLabel(String name, long number) {
    return withText(name, number, caption, annotations);
  }

  /** Returns it ranked after all rows of the input's earlier parts. */
  public VideoRequest inPart(int part) {
    return ranked(((long) part << 32) + rank);
  }

  public VideoRequest ranked(long newRank) {
    return placed(id, newRank);
  }

  public VideoRequest withIdPrefix(String prefix) {
    return prefix.isEmpty() ? this : placed(prefix + id, rank);
  }

  private VideoRequest placed(String newId, long newRank) {
    return new VideoRequest(
        newId,
        line,
        newRank,
        location,
        start,
        end,
        params,
        image,
        mask,
        label,
        labelIndex,
        caption,
        annotations,
        textSources);
  }

  /** Fails a video that has too much text for a row. */
  public void checkText() throws VideoException {
    long bytes = VideoMetadata.manifestBytes(label, caption, annotations);
    if (bytes > MAX_TEXT_BYTES) {
      throw new VideoException(
          Reason.TOO_LARGE,
          "its label, caption and annotations come to %s, above the limit of %s for a row; shorten them, from line %s of the input"
              .formatted(Words.bytes(bytes), Words.bytes(MAX_TEXT_BYTES), line));
    }
  }

  /** Returns what its rows say of a video with so many frames, at this rate and size. */
  public VideoMetadata metadata(String source, long frames, double fps, Size size) {
    return new VideoMetadata(
        id, source, frames, fps, size, label, labelIndex, caption, annotations);
  }

  /** Returns this request with the text that a row has. */
  public VideoRequest withTextOf(VideoMetadata row) {
    return withText(row.label(), row.labelIndex(), row.caption(), row.annotations());
  }

  private VideoRequest withText(
      @Nullable String newLabel,
      @Nullable Long newIndex,
      @Nullable String newCaption,
      List<String> rows) {
    return new VideoRequest(
        id,
        line,
        rank,
        location,
        start,
        end,
        params,
        image,
        mask,
        newLabel,
        newIndex,
        newCaption,
        rows,
        textSources);
  }

  /** Returns a failure of its video, with a message that names the file and holds no secret. */
  public VideoException named(VideoException failure) {
    String cause = Secrets.removeFromMessage(String.valueOf(failure.getMessage()));
    return new VideoException(failure.reason(), location.brief() + ": " + cause, failure);
  }

  /** Returns this request for the file that its name turned out to mean. */
  public VideoRequest at(String file) {
    return with(VideoLocation.of(file), image, caption, annotations);
  }

  public VideoRequest with(
      @Nullable String newImage, @Nullable String newCaption, List<String> rows) {
    return with(location, newImage, newCaption, rows);
  }

  private VideoRequest with(
      VideoLocation newLocation,
      @Nullable String newImage,
      @Nullable String newCaption,
      List<String> rows) {
    return new VideoRequest(
        id,
        line,
        rank,
        newLocation,
        start,
        end,
        params,
        newImage,
        mask,
        label,
        labelIndex,
        newCaption,
        rows,
        textSources);
  }
}
