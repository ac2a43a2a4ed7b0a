package io.framemill.internal.plan;

import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the files that names mean, by {@code --videoExtensions}. That is part of planning, not of
 * reading the input, so that many workers look at once, each under its video's time limit.
 */
final class Locator {
  private final ClipReader reader;
  private final List<String> extensions;
  private final Map<VideoLocation, String> files = new HashMap<>();
  private final Map<VideoLocation, VideoException> failures = new HashMap<>();

  Locator(ClipReader reader, List<String> extensions) {
    this.reader = reader;
    this.extensions = extensions;
  }

  /** Returns the requests with their files. One whose file was not found stays as it is. */
  List<VideoRequest> locate(List<VideoRequest> requests) throws IOException {
    if (extensions.isEmpty()) {
      return requests;
    }
    List<VideoRequest> located = new ArrayList<>();
    for (VideoRequest request : requests) {
      VideoLocation name = request.location();
      if (!files.containsKey(name) && !failures.containsKey(name)) {
        lookFor(request);
      }
      located.add(Optional.ofNullable(files.get(name)).map(request::at).orElse(request));
    }
    return located;
  }

  private void lookFor(VideoRequest request) throws IOException {
    List<String> candidates = request.location().candidates(extensions);
    try {
      if (!candidates.isEmpty()) {
        files.put(
            request.location(), reader.locate(request, candidates).orElseThrow(this::missing));
      }
    } catch (VideoException e) {
      failures.put(request.location(), e);
    }
  }

  private VideoException missing() {
    return new VideoException(
        Reason.MISSING,
        "there is no such file, nor one that ends in ."
            + String.join(", .", extensions)
            + "; check the path, --videoRoot and --videoExtensions");
  }

  /** Throws what kept a request's file from being found. */
  void requireFound(VideoRequest request) throws VideoException {
    VideoException failure = failures.get(request.location());
    if (failure != null) {
      throw failure;
    }
  }
}
