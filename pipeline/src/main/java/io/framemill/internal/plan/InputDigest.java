package io.framemill.internal.plan;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A hash of all requests and of the versions of their files, by which a run can tell early that it
 * has nothing to do.
 *
 * @param absent how many of the files are not there
 */
public record InputDigest(long hash, long absent) implements Serializable {
  /**
   * Looks at one file after another. It gives up on a cluster, at a remote file and on a slow
   * mount, since planning looks at many files at once.
   */
  static final class Builder {
    private static final long NANOS_A_FILE = 200_000;

    private final Storage storage;
    private boolean gaveUp;
    private long hash;
    private long absent;
    private long spareNanos = Duration.ofSeconds(2).toNanos();

    Builder(JobSpec job) {
      storage = job.input().storage();
      gaveUp = job.cores() > Runtime.getRuntime().availableProcessors();
    }

    void add(VideoRequest request) {
      List<String> locations = request.allLocations();
      gaveUp |= spareNanos < 0 || locations.stream().anyMatch(Locations::isRemote);
      if (gaveUp) {
        return;
      }
      long start = System.nanoTime();
      List<FileInfo> files = new ArrayList<>();
      try {
        for (String location : locations.stream().filter(Locations::isLocal).toList()) {
          Optional<FileInfo> file = storage.stat(location);
          absent += file.isEmpty() ? 1 : 0;
          file.ifPresent(files::add);
          files.addAll(
              file.filter(FileInfo::folder).isPresent() ? storage.list(location) : List.of());
        }
      } catch (IOException | UsageException e) {
        // Planning meets this again, and gives the video its line in the ledger.
        gaveUp = true;
      }
      spareNanos += NANOS_A_FILE * (1 + files.size()) - (System.nanoTime() - start);
      hash = Hashes.of(hash, request, files);
    }

    @Nullable InputDigest build() {
      return gaveUp ? null : new InputDigest(hash, absent);
    }
  }
}
