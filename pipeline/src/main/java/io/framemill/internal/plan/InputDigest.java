package io.framemill.internal.plan;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A hash of all requests and of the versions of their files, by which a run can tell early that it
 * has nothing to do. It looks at one file after another, so it gives up at the first remote one,
 * and on a cluster: there, planning looks at many at once.
 */
final class InputDigest {
  private final Storage storage;
  private @Nullable Long hash;

  InputDigest(JobSpec job) {
    storage = job.input().storage();
    hash = job.cores() > Runtime.getRuntime().availableProcessors() ? null : 0L;
  }

  void add(VideoRequest request) {
    if (hash == null) {
      return;
    }
    List<FileInfo> files = new ArrayList<>();
    try {
      for (String location : request.allLocations()) {
        if (Locations.isRemote(location)) {
          hash = null;
          return;
        }
        Optional<FileInfo> file =
            Locations.isLocal(location) ? storage.stat(location) : Optional.empty();
        file.ifPresent(files::add);
        files.addAll(
            file.filter(FileInfo::folder).isPresent() ? storage.list(location) : List.of());
      }
      hash = Hashes.of(hash, request, files);
    } catch (IOException | UsageException e) {
      // Planning meets this again, and gives the video its line in the ledger.
      hash = null;
    }
  }

  /** Returns the hash, or null if it gave up. */
  @Nullable Long value() {
    return hash;
  }
}
