package io.framemill.internal.migration;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.history.History;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.input.HeldText;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.Sidecars;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.TextKind;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.video.FileVersion;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Gives what older releases stored of a video today's form, before a run plans it. That takes the
 * video's request, so it is done as each is met, and comes out the same each time.
 *
 * @param refresh whether the run may replace text
 */
public record OlderOutcomes(Dataset dataset, InputSpec input, boolean refresh, ClipReader reader) {
  /** A shard's videos are planned far apart, and each would read all of it again. */
  private static final Map<FileInfo, SoftReference<Map<String, VideoMetadata>>> TEXT_BY_SHARD =
      new ConcurrentHashMap<>();

  public List<Outcome> upgrade(VideoRequest video, List<Outcome> stored) throws IOException {
    if (stored.stream().noneMatch(OlderOutcomes::isOlder)) {
      return stored;
    }
    Map<Fingerprint, Fingerprint> upgraded = new HashMap<>();
    // Those with rows go first, since rows tell most.
    for (Outcome outcome :
        Stream.concat(new History(stored).written().stream(), stored.stream()).toList()) {
      if (isOlder(outcome) && !upgraded.containsKey(outcome.fingerprint())) {
        upgraded.put(
            outcome.fingerprint(), withHeldText(video, outcome, withFourHashes(video, outcome)));
      }
    }
    return stored.stream()
        .map(
            outcome ->
                outcome
                    .stored()
                    .with(upgraded.getOrDefault(outcome.fingerprint(), outcome.fingerprint())))
        .toList();
  }

  private static boolean isOlder(Outcome outcome) {
    return outcome.fingerprint().heldText() == null
        && !outcome.fingerprint().equals(Fingerprint.NONE);
  }

  /**
   * A single hash of versions and request cannot tell what has changed. If it comes out again, it
   * stands for the content; if it does with the rows' own text, only that has changed. Otherwise it
   * matches nothing.
   */
  private Fingerprint withFourHashes(VideoRequest video, Outcome outcome) throws IOException {
    Fingerprint stored = outcome.fingerprint();
    if (!stored.versions().equals(stored.text())) {
      return stored;
    }
    try {
      List<FileVersion> versions = reader.versions(video);
      if (hasHash(video, versions, stored.text())) {
        return Fingerprint.of(video, versions, stored.text()).withHeldText(null);
      }
      if (refresh && outcome instanceof Outcome.Decoded rows && rows.hasRows()) {
        VideoRequest then = textOf(dataset, rows).map(video::withTextOf).orElse(video);
        if (hasHash(then, versions, stored.text())) {
          // These rows are about to get a new receipt, which may as well have a true sample.
          return reader.fingerprint(then, Fingerprint.NONE, false).withHeldText(null);
        }
      }
      return stored;
    } catch (VideoException e) {
      // Planning meets the same fault, and names it.
      return stored;
    }
  }

  /** Some releases marked the files of a server without ranges. */
  private static boolean hasHash(VideoRequest video, List<FileVersion> versions, String hash) {
    return Stream.of("", " whole")
        .map(
            mark ->
                versions.stream()
                    .map(version -> version.text() + (version.hasRanges() ? "" : mark))
                    .toList())
        .anyMatch(
            texts ->
                hash.equals(
                    Hashes.hex(
                        texts,
                        video.start(),
                        video.end(),
                        video.params(),
                        video.label(),
                        video.labelIndex(),
                        video.caption(),
                        video.annotations())));
  }

  /** What text rows hold was not recorded, and matters only if it is about to be replaced. */
  private Fingerprint withHeldText(VideoRequest video, Outcome outcome, Fingerprint then)
      throws IOException {
    return refresh
            && outcome instanceof Outcome.Decoded rows
            && rows.hasRows()
            && !then.text().equals(Fingerprint.textOf(video))
        ? then.withHeldText(heldText(dataset, rows).plus(likelyFiles(video.location())).toString())
        : then;
  }

  /**
   * With --sidecars, files that are not there may be away; without, any that are may be forgotten.
   */
  private Set<TextKind> likelyFiles(VideoLocation video) throws IOException {
    Sidecars sidecars = new Sidecars(input);
    boolean there =
        sidecars.find(video, "txt").isPresent() || sidecars.find(video, "json").isPresent();
    return there == input.sidecars() ? Set.of() : HeldText.FILES;
  }

  /** Returns what text some rows hold: by their fingerprint, or else by reading their shard. */
  public static HeldText heldText(Dataset dataset, Outcome.Decoded rows) throws IOException {
    String recorded = rows.fingerprint().heldText();
    return recorded != null
        ? HeldText.parse(recorded)
        : textOf(dataset, rows).map(HeldText::of).orElse(new HeldText(Set.of(), 0));
  }

  private static Optional<VideoMetadata> textOf(Dataset dataset, Outcome.Decoded rows)
      throws IOException {
    FileInfo shard = dataset.storage().find(dataset.path(Dataset.Folder.DATA, rows.shard()));
    Map<String, VideoMetadata> known =
        Optional.ofNullable(TEXT_BY_SHARD.get(shard)).map(SoftReference::get).orElse(null);
    if (known == null) {
      known = read(dataset, shard);
      TEXT_BY_SHARD.put(shard, new SoftReference<>(known));
    }
    return Optional.ofNullable(known.get(rows.videoId()));
  }

  private static Map<String, VideoMetadata> read(Dataset dataset, FileInfo shard) {
    Map<String, VideoMetadata> byVideo = new HashMap<>();
    try {
      dataset.read(
          shard,
          false,
          row -> byVideo.putIfAbsent(row.header().video().videoId(), row.header().video()));
    } catch (IOException e) {
      throw new JobException(
          "reading the text of %s failed (%s); if 'framemill verify' names that shard, remove it"
              .formatted(shard.location(), Words.cause(e)),
          e);
    }
    return byVideo;
  }
}
