package io.framemill.internal.plan;

import static java.util.Comparator.comparingLong;

import io.framemill.internal.Hashes;
import io.framemill.internal.Sink;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.request.VideoRequest;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What a reading of the input, or of some of its parts, has counted.
 *
 * @param first its first videos: those that tell whether a job is doomed, and one more
 * @param sharesFiles whether some videos were seen to name the same file
 * @param isPlain whether all rows of a manifest are {@linkplain ListedRow#isPlain plain}
 * @param listDigest the sum of their digests
 * @param hash of all rows, if the job overwrites
 */
public record InputTally(
    long rows,
    List<VideoRequest> first,
    boolean sharesFiles,
    boolean isPlain,
    long listDigest,
    long hash)
    implements Serializable {
  static final int FIRST_VIDEOS = 100;

  /** Sharing is noticed among the first so many files, wherever their other rows stand. */
  private static final int WATCHED_FILES = 20_000;

  /** One reading of the input, or of some of its parts. */
  @FunctionalInterface
  public interface Reading {
    void into(Sink<VideoRequest> requests, Sink<ListedRow> rows) throws IOException;
  }

  /** Counts the rows that a reading hands over. */
  public static InputTally of(JobSpec job, Reading reading) throws IOException {
    AtomicLong hash = new AtomicLong();
    Map<String, VideoRequest> first = new LinkedHashMap<>();
    Map<Long, String> idsByFile = new HashMap<>();
    AtomicBoolean shared = new AtomicBoolean();

    AtomicLong rows = new AtomicLong();
    AtomicLong digest = new AtomicLong();
    AtomicBoolean plain = new AtomicBoolean(true);
    reading.into(
        request -> {
          rows.incrementAndGet();

          long file = Hashes.of(request.file());
          String other =
              idsByFile.size() < WATCHED_FILES
                  ? idsByFile.putIfAbsent(file, request.id())
                  : idsByFile.get(file);
          shared.compareAndSet(false, other != null && !other.equals(request.id()));
          OutputCheck.refuseOwnFiles(job, request);
          if (job.overwrite()) {
            Overwrite.refuseIfUnread(job, request);
            hash.set(Hashes.of(hash.get(), request));
          }
          if (first.size() <= FIRST_VIDEOS) {
            first.putIfAbsent(request.id(), request);
          }
        },
        row -> {
          plain.compareAndSet(true, row.isPlain());
          digest.addAndGet(row.digest());
        });
    return new InputTally(
        rows.get(),
        List.copyOf(first.values()),
        shared.get(),
        plain.get(),
        digest.get(),
        hash.get());
  }

  /** Adds the tally of other parts. Their order does not matter. */
  public InputTally plus(InputTally other) {
    return new InputTally(
        rows + other.rows,
        Stream.concat(first.stream(), other.first.stream())
            .sorted(comparingLong(VideoRequest::rank))
            .limit(FIRST_VIDEOS + 1)
            .toList(),
        sharesFiles || other.sharesFiles,
        isPlain && other.isPlain,
        listDigest + other.listDigest,
        hash + other.hash);
  }
}
