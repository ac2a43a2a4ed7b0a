package io.framemill.internal.plan;

import io.framemill.internal.Daemons;
import io.framemill.internal.Hashes;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A hash of all requests and of the versions of their files, by which a run can tell early that it
 * has nothing to do.
 *
 * @param absent how many of the files are not there
 */
public record InputDigest(long hash, long absent) implements Serializable {
  InputDigest plus(InputDigest other) {
    return new InputDigest(hash + other.hash, absent + other.absent);
  }

  /**
   * Looks at one file after another. It gives up at a remote file and on a slow or stuck mount:
   * planning looks at many files at once, and under each video's own time limit.
   */
  static final class Builder {
    // It goes on for as long as it gets through so many files in so many seconds.
    private static final int FILES_AT_ONCE = 10_000;
    private static final long PATIENCE_SECONDS = 2;

    /** Returns a file, or a folder and the files in it; nothing if there is neither. */
    @FunctionalInterface
    interface LookUp {
      List<FileInfo> filesAt(String location) throws IOException;
    }

    private final LookUp lookUp;
    private final List<String> unseen = new ArrayList<>();
    private final AtomicLong seen = new AtomicLong();
    private @Nullable InputDigest digest = new InputDigest(0, 0);

    Builder(LookUp lookUp) {
      this.lookUp = lookUp;
    }

    /**
     * Returns a job's builder. It has given up from the start on a cluster, and where names are not
     * yet files.
     */
    static Builder of(JobSpec job) {
      Storage storage = job.input().storage();
      Builder builder =
          new Builder(
              location -> {
                List<FileInfo> files = new ArrayList<>(storage.stat(location).stream().toList());
                if (!files.isEmpty() && files.get(0).folder()) {
                  files.addAll(storage.list(location));
                }
                return files;
              });
      if (job.cores() > Runtime.getRuntime().availableProcessors()
          || !job.input().videoExtensions().isEmpty()) {
        builder.digest = null;
      }
      return builder;
    }

    void add(VideoRequest request) {
      List<String> locations = request.allLocations();
      if (digest == null || locations.stream().anyMatch(Locations::isRemote)) {
        digest = null;
        return;
      }
      digest = new InputDigest(Hashes.of(digest.hash, request), digest.absent);
      // A video that was found in an archive has that archive's version in its request.
      request.locationsToLookUp().stream().filter(Locations::isLocal).forEach(unseen::add);
      if (unseen.size() >= FILES_AT_ONCE) {
        build();
      }
    }

    /** Returns the digest of the requests so far, or null if it has given up. */
    @Nullable InputDigest build() {
      InputDigest before = digest;
      if (before != null) {
        List<String> locations = List.copyOf(unseen);
        unseen.clear();
        FutureTask<InputDigest> work = new FutureTask<>(() -> withFiles(before, locations));
        Daemons.start("digest", work);
        digest = awaitWhileQuick(work);
        work.cancel(true);
      }
      return digest;
    }

    private InputDigest withFiles(InputDigest before, List<String> locations) throws IOException {
      InputDigest sum = before;
      for (String location : locations) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException();
        }
        List<FileInfo> files = lookUp.filesAt(location);
        seen.addAndGet(Math.max(1, files.size()));
        sum = new InputDigest(Hashes.of(sum.hash, files), sum.absent + (files.isEmpty() ? 1 : 0));
      }
      return sum;
    }

    private @Nullable InputDigest awaitWhileQuick(Future<InputDigest> work) {
      seen.set(0);
      try {
        return work.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        return seen.get() >= FILES_AT_ONCE ? awaitWhileQuick(work) : null;
      } catch (ExecutionException e) {
        // Planning meets the same fault, and gives the video its line in the ledger.
        return null;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return null;
      }
    }
  }
}
