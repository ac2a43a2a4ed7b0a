package io.framemill.internal.report;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The clips that a page shows: all of some videos, and those at the two ends of each measure. */
final class Gallery {
  private static final int VIDEOS = 12;
  private static final int CLIPS_AT_AN_END = 3;
  private static final int MAX_CLIPS_A_VIDEO = 1000;

  /** A video with more clips shows two small frames of each, in place of a whole filmstrip. */
  private static final int MAX_FILMSTRIPS = 4;

  /** The page holds the files that it plays, so they get this much in all. */
  private static final long PLAYED_BYTES = 32 << 20;

  /** How many frames of a clip are shown, and the longest side of each. */
  private record Style(int frames, int side) {}

  private static final Style FILMSTRIP = new Style(8, 320);
  private static final Style LARGE_PAIR = new Style(2, 320);
  private static final Style PAIR = new Style(2, 160);

  /** One frame, as a JPEG in Base64. */
  record Picture(String jpeg, int frame, String seconds) {}

  /**
   * A clip in its first view.
   *
   * @param frames the span of all its parts' frames
   * @param texts its own caption, and its other values that are text, by name
   * @param players those of its parts' MP4s, in Base64, that there is room for
   */
  record Strip(
      RowHeader header,
      Map<String, Double> measures,
      Map<String, String> texts,
      boolean deleted,
      IntSummaryStatistics frames,
      List<Picture> pictures,
      List<String> players) {
    Strip(Row row, ShardColumns added) {
      this(
          row.header(),
          row.numbers(),
          textsOf(row, added),
          added.isDeleted(row.header().id()),
          new IntSummaryStatistics(),
          new ArrayList<>(),
          new ArrayList<>());
    }

    private static Map<String, String> textsOf(Row row, ShardColumns added) {
      Map<String, String> texts = new LinkedHashMap<>();
      added.ownCaption(row.header().id()).ifPresent(caption -> texts.put("caption", caption));
      row.values().stream()
          .filter(Value.Text.class::isInstance)
          .forEach(text -> texts.put(text.name(), ((Value.Text) text).text()));
      return texts;
    }
  }

  private final Dataset dataset;
  private final DatasetSample sample;
  private final TensorFormat tensor;
  private final Map<String, SortedMap<Integer, Strip>> videos = new LinkedHashMap<>();
  private final Map<String, LedgerLine> lines = new HashMap<>();

  /** By the id of their first row. */
  private final Map<String, Strip> ends = new HashMap<>();

  /** By video, the bytes of the MP4s that the page plays. */
  private final Map<String, Long> played = new HashMap<>();

  Gallery(Dataset dataset, DatasetSample sample) throws IOException {
    this.dataset = dataset;
    this.sample = sample;
    tensor = sample.descriptor().tensor();
    sample.videos().stream()
        .limit(VIDEOS)
        .forEach(video -> videos.put(video.videoId(), new TreeMap<>()));
    for (String measure : sample.measures()) {
      Stream.concat(end(measure, false), end(measure, true))
          .forEach(clip -> ends.put(clip.header().id(), new Strip(clip, ShardColumns.NONE)));
    }
    Set<String> shards = new HashSet<>();
    dataset.readLedger(
        line -> {
          if (videos.containsKey(line.videoId())) {
            lines.put(line.videoId(), line);
            shards.addAll(line.shards());
          }
        });
    for (FileInfo shard : dataset.list(Dataset.Folder.DATA)) {
      List<Row> known = sample.byShard().getOrDefault(shard.name(), List.of());
      if (shards.contains(shard.name())
          || known.stream().map(Row::header).anyMatch(this::isShown)) {
        ShardColumns added = sample.added(dataset, shard.name());
        dataset.read(shard, this::isShown, row -> add(added.withValues(row), added));
      }
    }
  }

  private Stream<Row> end(String measure, boolean highest) {
    Comparator<Row> rising = comparingDouble(clip -> requireNonNull(clip.numbers().get(measure)));
    return sample
        .clipsWith(measure)
        .sorted(highest ? rising.reversed() : rising)
        .limit(CLIPS_AT_AN_END);
  }

  private boolean isShown(RowHeader row) {
    return ends.containsKey(row.id()) || isOfAVideo(row);
  }

  private boolean isOfAVideo(RowHeader row) {
    SortedMap<Integer, Strip> clips = videos.get(row.video().videoId());
    return clips != null
        && row.position().view() == 0
        && (clips.size() < MAX_CLIPS_A_VIDEO || clips.containsKey(row.position().clip()));
  }

  private void add(Row row, ShardColumns added) throws IOException {
    RowHeader header = row.header();
    RowPosition at = header.position();
    if (ends.containsKey(header.id())) {
      extend(ends.get(header.id()), row, LARGE_PAIR, 1);
    }
    if (isOfAVideo(header)) {
      Strip strip =
          requireNonNull(videos.get(header.video().videoId()))
              .computeIfAbsent(at.clip(), clip -> new Strip(row, added));
      extend(strip, row, hasFilmstrips(header) ? FILMSTRIP : PAIR, at.parts());
      offerToPlay(strip, row);
    }
  }

  /** Each video has its share of the room. Its first clip may take more, while there is any. */
  private void offerToPlay(Strip strip, Row row) {
    if (row.frames() instanceof Value.File mp4 && sample.descriptor().sound().isPresent()) {
      String video = row.header().video().videoId();
      long own = played.getOrDefault(video, 0L);
      long all = played.values().stream().mapToLong(bytes -> bytes).sum();
      int size = mp4.bytes().length;
      if (all + size <= PLAYED_BYTES && (own == 0 || own + size <= PLAYED_BYTES / videos.size())) {
        played.put(video, own + size);
        strip.players.add(Base64.getEncoder().encodeToString(mp4.bytes()));
      }
    }
  }

  boolean hasFilmstrips(RowHeader row) {
    return line(row.video()).map(LedgerLine::clips).orElse(row.position().clips())
        <= MAX_FILMSTRIPS;
  }

  /** Adds a part's share of pictures that are spread from the first frame to the last. */
  private void extend(Strip strip, Row row, Style style, int parts) throws IOException {
    RowHeader header = row.header();
    int[] frames = header.frameIndices();
    Arrays.stream(frames).forEach(strip.frames);
    long start = (long) header.position().part() * frames.length;
    long last = (long) parts * frames.length - 1;
    int[] slots =
        IntStream.range(0, style.frames)
            .mapToLong(i -> i * last / (style.frames - 1) - start)
            .filter(slot -> slot >= 0 && slot < frames.length)
            .mapToInt(Math::toIntExact)
            .distinct()
            .toArray();
    try {
      FrameEncoding.of(header)
          .pictures(
              row,
              slots,
              tensor,
              (slot, frame) ->
                  strip.pictures.add(
                      new Picture(
                          Base64.getEncoder()
                              .encodeToString(Images.toShow(frame.rgb(), style.side)),
                          frames[slot],
                          String.format(Locale.ROOT, "%.2f", header.timestamps()[slot]))));
    } catch (VideoException e) {
      throw dataset.unreadable(header, e);
    }
  }

  /** Returns each video's clips, in order. */
  List<List<Strip>> videos() {
    return videos.values().stream()
        .map(clips -> List.copyOf(clips.values()))
        .filter(clips -> !clips.isEmpty())
        .toList();
  }

  /** Returns a video's line, which a run that is under way may not have written. */
  Optional<LedgerLine> line(VideoMetadata video) {
    return Optional.ofNullable(lines.get(video.videoId()));
  }

  /** Returns the clips at one end of a measure, the outermost first. */
  List<Strip> atEnd(String measure, boolean highest) {
    return end(measure, highest).map(clip -> requireNonNull(ends.get(clip.header().id()))).toList();
  }
}
