package io.framemill.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Archive;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import io.framemill.spi.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The videos of one tar or zip. As in WebDataset, the {@code .txt}, {@code .json} and {@code .cls}
 * of a video's name are its caption, row and label.
 */
final class ArchiveRows {
  private static final Set<String> TEXTS = Set.of("txt", "json", "cls");

  private final InputSpec input;
  private final InputPart part;
  private final Sink<VideoRequest> requests;
  private final Sidecars sidecars;
  private final SidecarRows rows;

  /** The names of the texts, by how they read with the extension in lower case. */
  private final Map<String, String> textNames = new HashMap<>();

  /** In an archive that is not whole, a video must have each kind of text that any other has. */
  private final Set<String> expectedTexts = new HashSet<>();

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
    sidecars = new Sidecars(input, notes);
    rows = new SidecarRows(input, labels, notes, requests);
  }

  /** An archive that cannot be read, or not to its end, fails a request and not the job. */
  void read() throws IOException {
    Archive archive;
    try {
      archive =
          new Archive(
              input.storage(), part.file(), name -> TEXTS.contains(Locations.extension(name)));
    } catch (IOException e) {
      requests.accept(part.unread(e));
      return;
    }
    try (archive) {
      Archive.Index index = archive.index();
      findTexts(index);
      boolean toldOfCut = false;
      for (Map.Entry<String, FileInfo> member : index.members().entrySet()) {
        if (VideoLocation.isVideoName(member.getKey()) && Archive.isListed(member.getKey())) {
          toldOfCut |= add(archive, member.getKey(), member.getValue());
        }
      }
      if (index.rest() != null && !toldOfCut) {
        requests.accept(part.unread(index.rest().exception()));
      }
    }
    rows.refuseUnseenColumns();
  }

  private void findTexts(Archive.Index index) {
    for (String name : index.members().keySet()) {
      String extension = Locations.extension(name);
      if (TEXTS.contains(extension) && Archive.isListed(name)) {
        textNames.put(name.substring(0, name.lastIndexOf('.') + 1) + extension, name);
        if (index.rest() != null) {
          expectedTexts.add(extension);
        }
      }
    }
  }

  /** Returns whether the video is bound to fail as truncated. */
  private boolean add(Archive archive, String name, FileInfo file) throws IOException {
    Member member = file.member();
    TextRow row = TextRow.none();
    try {
      if (!(member instanceof Member.Broken)) {
        row = rowOf(archive, name);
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

  private TextRow rowOf(Archive archive, String video) throws IOException {
    return TextRow.ofFiles(
        text(archive, video, "txt"), text(archive, video, "json"), text(archive, video, "cls"));
  }

  /** Looks under the video's name without its extension, then under its key, which has no dot. */
  private Optional<TextFile> text(Archive archive, String video, String extension)
      throws IOException {
    String key = video.substring(0, video.indexOf('.', video.lastIndexOf('/') + 1));
    for (String stem : List.of(VideoLocation.stem(video), key)) {
      String name = textNames.get(stem + "." + extension);
      if (name != null) {
        FileInfo file = requireNonNull(archive.index().members().get(name));
        if (file.size() > VideoRequest.MAX_TEXT_BYTES) {
          throw new ArchiveException(
              Reason.TOO_LARGE,
              Words.quoted(name)
                  + " is above the limit of "
                  + Words.bytes(VideoRequest.MAX_TEXT_BYTES)
                  + "; shorten it");
        }
        byte[] bytes = archive.read(name);
        return Optional.of(sidecars.open(file, () -> new ByteArrayInputStream(bytes), charset()));
      }
    }
    if (expectedTexts.contains(extension)) {
      throw requireNonNull(archive.index().rest()).exception();
    }
    return Optional.empty();
  }

  /** WebDataset's text is UTF-8, which a detector may mistake on a few words. */
  private @Nullable String charset() {
    return input.charset() == null && Locations.extension(part.name()).equals("tar")
        ? UTF_8.name()
        : input.charset();
  }
}
