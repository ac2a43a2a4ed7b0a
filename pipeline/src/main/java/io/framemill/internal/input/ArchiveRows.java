package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.Sink;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Member;
import io.framemill.spi.Reason;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** The videos of one tar or zip, each with the row of its {@link ArchiveTexts}. */
final class ArchiveRows {

  private final InputSpec input;
  private final InputPart part;
  private final Sink<VideoRequest> requests;

  private final SidecarRows rows;

  private long videos;

  ArchiveRows(
      InputSpec input,
      InputPart part,
      LabelMap labels,
      Consumer<String> notes,
      Sink<VideoRequest> requests) {
    this.input = input;
    this.part = part;
    this.requests = requests;

    rows = new SidecarRows(input, labels, notes, requests);
  }

  /** An archive that cannot be read, or not to its end, fails a request and not the job. */
  void read() throws IOException {
    Archive archive;
    try {
      archive = new Archive(input.storage(), part.file(), ArchiveTexts::isText);
    } catch (IOException e) {
      requests.accept(part.unread(e));
      return;
    }
    try (archive) {
      Archive.Index index = archive.index();
      ArchiveTexts texts = new ArchiveTexts(archive, input.charset());
      boolean toldOfCut = false;
      for (Map.Entry<String, FileInfo> member : index.members().entrySet()) {
        if (VideoLocation.isVideoName(member.getKey()) && Archive.isListed(member.getKey())) {
          toldOfCut |= add(texts, member.getKey(), member.getValue());
        }
      }
      if (index.rest() != null && !toldOfCut) {
        requests.accept(part.unread(index.rest().exception()));
      }
    }
    rows.refuseUnseenColumns();
  }

  /** Returns whether the video is bound to fail as truncated. */
  private boolean add(ArchiveTexts texts, String name, FileInfo file) throws IOException {
    Member member = file.member();
    TextRow row = TextRow.none();
    try {
      if (!(member instanceof Member.Broken)) {
        row = texts.rowOf(name);
      }
    } catch (IOException e) {
      member = Member.Broken.by(e, part.file(), "its text cannot be read: ");
    } catch (UsageException e) {
      member = new Member.Broken(part.file(), Reason.BAD_PARAMS, String.valueOf(e.getMessage()));
    }
    String id = part.name() + "/" + name;
    if (member instanceof Member.Broken broken) {
      requests.accept(VideoRequest.whole(id, ++videos, VideoLocation.of(broken.named(name))));
      return broken.reason() == Reason.TRUNCATED;
    }
    rows.add(VideoRequest.whole(id, ++videos, VideoLocation.of(file)), row);
    return false;
  }
}
