package io.framemill.internal.plan;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.history.History;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Optional;

/** Tells a video that has changed from another one with its id, such as each camera's C0001.MP4. */
final class IdClash {
  private IdClash() {}

  /**
   * Refuses a video if its id's rows were made from another file that is still there.
   *
   * @param now its fingerprint
   */
  static void refuse(ClipReader reader, VideoRequest video, Fingerprint now, History history)
      throws IOException {
    String before = history.source();
    String source = video.location().describe();
    if (before.equals(source)
        || !(Locations.isLocal(before) || Locations.isRemote(before))
        || now.content().equals(history.fingerprint().content())
        || !isAnotherVideo(reader, video, before, now)) {
      return;
    }
    throw new UsageException(
        ("%s and %s are different files with one id, %s, and the dataset has the first. To keep"
                + " both, give this input ids of its own, as with --idPrefix=NAME. To replace the"
                + " first, move or rename its file, and pass --refresh")
            .formatted(before, video.location().brief(), Words.quoted(video.id())));
  }

  private static boolean isAnotherVideo(
      ClipReader reader, VideoRequest video, String before, Fingerprint now) throws IOException {
    // A video in a Parquet file has no path of its own to look it up by.
    Optional<String> table =
        Archive.containerOf(before).filter(file -> Locations.extension(file).equals("parquet"));
    if (table.isPresent() && table.equals(Archive.containerOf(video.location().describe()))) {
      return false;
    }
    try {
      Fingerprint other =
          reader.fingerprint(video.at(table.orElse(before)), Fingerprint.NONE, false);
      return !other.content().equals(now.content());
    } catch (VideoException e) {
      // A file that cannot be looked at may well be there. A web address has lost its signature.
      return e.reason() != Reason.MISSING && !Locations.isHttp(before);
    }
  }
}
