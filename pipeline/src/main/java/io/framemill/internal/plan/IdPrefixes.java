package io.framemill.internal.plan;

import static java.util.Comparator.comparingInt;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.history.History;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;

/**
 * Which input each of a dataset's videos came from, as far as {@code --idPrefix} tells.
 *
 * @param stored the prefixes that videos were added with
 */
record IdPrefixes(InputSpec input, List<String> stored) {
  static IdPrefixes of(JobSpec job) throws IOException {
    return new IdPrefixes(
        job.input(), job.dataset().descriptor().map(Descriptor::idPrefixes).orElse(List.of()));
  }

  /**
   * Returns whether a video that the input does not list has the input's prefix, and so is its to
   * prune. Refuses a prefix that would mix two inputs up, or store one twice.
   */
  boolean owns(VideoRequest video, History history, ClipReader reader) throws IOException {
    String id = video.id();
    String prefix =
        stored.stream().filter(id::startsWith).max(comparingInt(String::length)).orElse("");
    String own = input.idPrefix();
    if (prefix.equals(own)) {
      return true;
    }
    if (own.length() > prefix.length() && id.startsWith(own)) {
      throw new UsageException(
          "--idPrefix: ids of another input start with %s already, such as %s; choose another"
              .formatted(own, Words.quoted(id)));
    }
    // Other footage may have come to lie under the same path, as in a card reader.
    if (history.source().equals(Locations.child(input.input(), id.substring(prefix.length())))
        && isUnchanged(video, history, reader)) {
      throw new UsageException(
          "--idPrefix: the dataset has %s already, as %s; %s"
              .formatted(
                  history.source(),
                  Words.quoted(id),
                  prefix.isEmpty() ? "drop the flag" : "pass --idPrefix=" + prefix));
    }
    return false;
  }

  private static boolean isUnchanged(VideoRequest video, History history, ClipReader reader)
      throws IOException {
    try {
      Fingerprint then = history.fingerprint();
      return history.hasDecodedPieces()
          && reader.fingerprint(video, then, false).content().equals(then.content());
    } catch (VideoException e) {
      return false;
    }
  }
}
