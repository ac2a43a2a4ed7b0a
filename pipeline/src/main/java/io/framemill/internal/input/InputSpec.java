package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.Secrets;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The flags that say which videos there are. Paths are absolute.
 *
 * @param idPrefix empty, or ends in a slash
 */
public record InputSpec(
    String input,
    @Nullable String videoRoot,
    Map<String, String> columns,
    @Nullable String jq,
    List<String> videoExtensions,
    boolean sidecars,
    @Nullable String labelMap,
    @Nullable String captions,
    @Nullable String images,
    @Nullable String charset,
    long limit,
    String idPrefix,
    Storage storage)
    implements Serializable {
  /** Checks the words of {@code --columns}. */
  public InputSpec {
    ColumnRole.templates(columns);
  }

  public InputSpec limitedTo(long videos) {
    return with(input, Math.min(limit, videos));
  }

  /** Returns what {@code --columns} says of the label and the caption. */
  public Map<String, String> textColumns() {
    Map<String, String> words = new TreeMap<>();
    columns.forEach(
        (role, template) -> words.put(role.toLowerCase(Locale.ROOT), Secrets.removeFrom(template)));
    words.keySet().retainAll(Set.of(ColumnRole.LABEL.key(), ColumnRole.CAPTION.key()));
    return words;
  }

  /** Returns whether a reading may end before the last file. */
  public boolean mayStopEarly() {
    return isLimited() && InputPart.mayBeIn(input);
  }

  public boolean isLimited() {
    return limit < Long.MAX_VALUE;
  }

  /** Returns the same flags for one of the input's files. */
  InputSpec of(InputPart part) {
    return with(part.file().location(), limit);
  }

  private InputSpec with(String otherInput, long otherLimit) {
    return new InputSpec(
        otherInput,
        videoRoot,
        columns,
        jq,
        videoExtensions,
        sidecars,
        labelMap,
        captions,
        images,
        charset,
        otherLimit,
        idPrefix,
        storage);
  }

  /**
   * Returns whether workers can each read some of its parts, since nothing counts its videos in
   * order.
   */
  public boolean isReadInParts() {
    return InputPart.mayBeIn(input) && !isLimited() && captions == null && images == null;
  }

  /** Opens a text file that a flag names. */
  TextFile text(String flag, String location, Consumer<String> notes) throws IOException {
    FileInfo file =
        storage
            .stat(location)
            .filter(found -> !found.folder())
            .orElseThrow(
                () -> new UsageException(flag + ": there is no file " + Locations.scrub(location)));
    return new TextFile(storage, file, charset, notes);
  }
}
