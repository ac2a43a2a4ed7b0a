package io.framemill.internal.input;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.request.TextKind;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Template;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What text a video's rows hold. Datasets record it, so that a later run can tell text that was
 * cleared from text that is only out of reach.
 *
 * @param cells how many cells of its first manifest row are filled
 */
public record HeldText(Set<TextKind> kinds, int cells) {
  public static final Set<TextKind> FILES = Set.of(TextKind.TXT_FILE, TextKind.JSON_FILE);

  /** Returns what stored rows hold. They do not show which files gave that. */
  public static HeldText of(VideoMetadata video) {
    return of(video.label(), video.caption(), video.annotations());
  }

  /** Returns what a request's rows will hold. */
  public static HeldText of(VideoRequest video) {
    return of(video.label(), video.caption(), video.annotations())
        .plus(video.textSources().stream().filter(FILES::contains).toList());
  }

  private static HeldText of(@Nullable String label, @Nullable String caption, List<String> rows) {
    List<String> filled =
        rows.stream()
            .limit(1)
            .flatMap(row -> Json.tree(row).stream())
            .flatMap(row -> row.properties().stream())
            .filter(cell -> !Template.isBlank(cell.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    Set<TextKind> kinds = EnumSet.noneOf(TextKind.class);
    if (caption != null) {
      kinds.add(TextKind.CAPTION);
    }
    if (label != null) {
      kinds.add(TextKind.LABEL);
    }
    if (!filled.stream().allMatch(ColumnRole::hasRole)) {
      kinds.add(TextKind.ANNOTATIONS);
    }
    return new HeldText(kinds, filled.size());
  }

  public HeldText plus(Collection<TextKind> more) {
    return new HeldText(Stream.concat(kinds.stream(), more.stream()).collect(toSet()), cells);
  }

  /**
   * Fails a request whose rows would lose some of this text, though nothing in the input clears it.
   */
  public void requireSources(VideoRequest video) throws VideoException {
    HeldText now = of(video);
    Predicate<TextKind> isAway = file -> kinds.contains(file) && !now.kinds.contains(file);
    Set<TextKind> lost = new TreeSet<>(kinds);
    lost.removeAll(FILES);
    lost.removeAll(now.kinds);
    // An empty cell does not clear what a file beside the video filled in.
    if (FILES.stream().noneMatch(isAway)) {
      lost.removeAll(video.textSources());
    }
    // Nor does the caption of NAME.json take the place of one that overruled it.
    if (isAway.test(TextKind.TXT_FILE)
        && now.kinds.contains(TextKind.JSON_FILE)
        && kinds.contains(TextKind.CAPTION)) {
      lost.add(TextKind.CAPTION);
    }
    if (isAway.test(TextKind.JSON_FILE) && now.cells < cells && lost.isEmpty()) {
      lost.add(TextKind.ANNOTATIONS);
    }
    if (!lost.isEmpty()) {
      throw new VideoException(
          Reason.MISSING,
          "the column or file that gave its "
              + lost.stream().map(Words::of).collect(joining(" and "))
              + " is not in the input; bring it back, with --sidecars or --columns if it needs"
              + " those. To clear the text, leave that cell or file empty");
    }
  }

  public static HeldText parse(String spelled) {
    return new HeldText(
        Arrays.stream(TextKind.values())
            .filter(kind -> spelled.indexOf(kind.letter) >= 0)
            .collect(toSet()),
        Integer.parseInt(spelled.replaceAll("\\D", "")));
  }

  /** Returns it as datasets store it, such as {@code ct1}. */
  @Override
  public String toString() {
    return kinds.stream().sorted().map(kind -> String.valueOf(kind.letter)).collect(joining())
        + cells;
  }
}
