package io.framemill.internal.input;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Words;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.TextFile;
import io.framemill.spi.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The texts in a tar or a zip. As in WebDataset, the {@code .txt}, {@code .json} and {@code .cls}
 * of a video's name are its caption, row and label, and {@code NAME.FIELD.txt} is a field of it.
 */
final class ArchiveTexts {
  private static final Set<String> EXTENSIONS = Set.of("txt", "json", "cls");
  private static final Pattern FIELD = Pattern.compile("([A-Za-z][\\w-]*)\\.(\\w+)");

  /** The other names that a caption goes by, a language's code among them. */
  private static final Pattern LIKE_A_CAPTION =
      Pattern.compile("(?i).*(caption|desc|summary|sentence).*|cap|(?!id)[a-z]{2}");

  private final Archive archive;
  private final @Nullable String charset;

  /** The names of the texts, by how they read with the extension in lower case. */
  private final NavigableMap<String, String> names = new TreeMap<>();

  private final Set<String> videoStems = new HashSet<>();

  /** In an archive that is not whole, a video must have each kind of text that any other has. */
  private final Set<String> expected = new HashSet<>();

  ArchiveTexts(Archive archive, @Nullable String charset) {
    this.archive = archive;
    this.charset = charset;
    for (String name : archive.index().members().keySet()) {
      if (VideoLocation.isVideoName(name)) {
        videoStems.add(VideoLocation.stem(name));
      } else if (isText(name) && Archive.isListed(name)) {
        String extension = Locations.extension(name);
        names.put(name.substring(0, name.lastIndexOf('.') + 1) + extension, name);
        if (archive.index().rest() != null) {
          expected.add(extension);
        }
      }
    }
  }

  static boolean isText(String name) {
    return EXTENSIONS.contains(Locations.extension(name));
  }

  TextRow rowOf(String video) throws IOException {
    Optional<TextFile> caption = plain(video, "txt");
    Optional<TextFile> json = plain(video, "json");
    Optional<TextFile> label = plain(video, "cls");
    Map<String, TextFile> texts = fields(video, "txt");
    Map<String, TextFile> rows = fields(video, "json");
    Map<String, TextFile> labels = fields(video, "cls");
    requireIfExpected("txt", caption.isPresent() || !texts.isEmpty());
    requireIfExpected("json", json.isPresent() || !rows.isEmpty());
    requireIfExpected("cls", label.isPresent() || !labels.isEmpty());

    TextRow row =
        TextRow.ofFiles(caption, json, label.or(() -> labels.values().stream().findFirst()));
    for (Map.Entry<String, TextFile> text : texts.entrySet()) {
      row = row.filledFrom(TextRow.ofField(text.getKey(), text.getValue()));
    }
    for (Map.Entry<String, TextFile> cells : rows.entrySet()) {
      row = row.filledFrom(TextRow.ofJsonField(cells.getKey(), cells.getValue()));
    }
    List<String> likely =
        texts.keySet().stream().filter(LIKE_A_CAPTION.asMatchPredicate()).toList();
    return likely.size() == 1
        ? row.filledFrom(
            TextRow.ofField(ColumnRole.CAPTION.key(), requireNonNull(texts.get(likely.get(0)))))
        : row;
  }

  private void requireIfExpected(String extension, boolean found) throws ArchiveException {
    if (!found && expected.contains(extension)) {
      throw requireNonNull(archive.index().rest()).exception();
    }
  }

  /** Returns a video's name without its extension, and its key, which has no dot. */
  private static List<String> stemsOf(String video) {
    String stem = VideoLocation.stem(video);
    String key = video.substring(0, video.indexOf('.', video.lastIndexOf('/') + 1));
    return stem.equals(key) ? List.of(stem) : List.of(stem, key);
  }

  private Optional<TextFile> plain(String video, String extension) throws IOException {
    for (String stem : stemsOf(video)) {
      String name = names.get(stem + "." + extension);
      if (name != null) {
        return Optional.of(open(name));
      }
    }
    return Optional.empty();
  }

  /** Returns the members {@code STEM.FIELD.EXTENSION} by field, but for other videos' own texts. */
  private Map<String, TextFile> fields(String video, String extension) throws IOException {
    Map<String, TextFile> fields = new TreeMap<>();
    for (String stem : stemsOf(video)) {
      for (Map.Entry<String, String> text :
          names.subMap(stem + ".A", stem + "." + (char) ('z' + 1)).entrySet()) {
        Matcher field = FIELD.matcher(text.getKey().substring(stem.length() + 1));
        if (field.matches()
            && field.group(2).equals(extension)
            && !videoStems.contains(stem + "." + field.group(1))
            && !fields.containsKey(field.group(1))) {
          fields.put(field.group(1), open(text.getValue()));
        }
      }
    }
    return fields;
  }

  private TextFile open(String name) throws IOException {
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
    return new TextFile(() -> new ByteArrayInputStream(bytes), file, charset, note -> {});
  }
}
