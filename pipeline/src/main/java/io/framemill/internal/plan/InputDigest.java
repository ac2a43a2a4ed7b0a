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
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A hash of all requests and of the versions of their files, by which a run can tell early that it
 * has nothing to do.
 *
 * @param absent how many of the files are not there
 */
public record InputDigest(long hash, long absent) implements Serializable {
  private InputDigest withFiles(Storage storage, List<String> locations) throws IOException {
    long sum = hash;
    long missing = absent;
    for (String location : locations) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException();
      }
      FileInfo file = storage.stat(location).orElse(null);
      missing += file == null ? 1 : 0;
      sum = Hashes.of(sum, file != null && file.folder() ? storage.list(location) : file);
    }
    return new InputDigest(sum, missing);
  }

  /**
   * Looks at one file after another. It gives up on a cluster, at a remote file and on a slow or
   * stuck mount: planning looks at many files at once, and under each video's own time limit.
   */
  static final class Builder {
    private static final int FILES_AT_ONCE = 10_000;
    private static final long PATIENCE_SECONDS = 2;

    private final Storage storage;
    private final List<String> unseen = new ArrayList<>();
    private @Nullable InputDigest digest;

    Builder(JobSpec job) {
      storage = job.input().storage();
      digest =
          job.cores() > Runtime.getRuntime().availableProcessors() ? null : new InputDigest(0, 0);
    }

    void add(VideoRequest request) {
      List<String> locations = request.allLocations();
      if (digest == null || locations.stream().anyMatch(Locations::isRemote)) {
        digest = null;
        return;
      }
      digest = new InputDigest(Hashes.of(digest.hash, request), digest.absent);
      locations.stream().filter(Locations::isLocal).forEach(unseen::add);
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
        FutureTask<InputDigest> look = new FutureTask<>(() -> before.withFiles(storage, locations));
        Daemons.start("digest", look);
        digest = null;
        try {
          digest = look.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
          // Planning meets the same fault, and gives the video its line in the ledger.
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
        look.cancel(true);
      }
      return digest;
    }
  }
}
