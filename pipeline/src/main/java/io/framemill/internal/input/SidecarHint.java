package io.framemill.internal.input;

import io.framemill.internal.Words;
import io.framemill.internal.request.VideoLocation;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Notices {@link Sidecars} in a listing, for a user who did not ask for them. */
final class SidecarHint {
  /** A hint needs only one pair, so the names of so many files are enough. */
  private static final int WATCHED_NAMES = 20_000;

  private static final Pattern SIDECAR = Pattern.compile("(?i)\\.(txt|json)$");

  private final Set<String> videoStems = new HashSet<>();
  private final Map<String, String> sidecarsByStem = new LinkedHashMap<>();

  void noticeVideo(String path) {
    if (videoStems.size() < WATCHED_NAMES) {
      videoStems.add(VideoLocation.stem(path));
    }
  }

  void noticeFile(String path) {
    if (sidecarsByStem.size() < WATCHED_NAMES && SIDECAR.matcher(path).find()) {
      sidecarsByStem.putIfAbsent(path.substring(0, path.lastIndexOf('.')), path);
    }
  }

  Optional<String> note() {
    return sidecarsByStem.entrySet().stream()
        .filter(file -> videoStems.contains(file.getKey()))
        .findFirst()
        .map(
            file ->
                "Files such as %s lie beside the videos; --sidecars reads them as captions and rows"
                    .formatted(Words.quoted(file.getValue())));
  }
}
