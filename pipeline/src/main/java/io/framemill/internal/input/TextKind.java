package io.framemill.internal.input;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Json;
import io.framemill.internal.format.VideoMetadata;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kind of text in a video's rows, or of file that gave it. Rows record the kinds that they hold,
 * so that a later run can tell text that was cleared from text that is only out of reach.
 */
public enum TextKind {
  CAPTION('c', "caption"),
  LABEL('l', "label"),
  /** The cells of its manifest row that play no role. */
  OTHER_CELLS('o', "annotations"),
  TEXT_FILE('t', "text file"),
  JSON_FILE('j', "JSON file");

  private static final Set<TextKind> FILES = Set.of(TEXT_FILE, JSON_FILE);

  private final char letter;
  private final String noun;

  TextKind(char letter, String noun) {
    this.letter = letter;
    this.noun = noun;
  }

  /** Returns the kinds that a video's rows hold. */
  public static Set<TextKind> heldBy(VideoMetadata video) {
    return heldBy(video.label(), video.caption(), video.annotations());
  }

  /** Returns the kinds that a request's rows will hold, and the files that gave them. */
  public static Set<TextKind> heldBy(VideoRequest video) {
    Set<TextKind> held = heldBy(video.label(), video.caption(), video.annotations());
    video.textSources().stream().filter(FILES::contains).forEach(held::add);
    return held;
  }

  private static Set<TextKind> heldBy(
      @Nullable String label, @Nullable String caption, List<String> annotations) {
    Set<TextKind> held = EnumSet.noneOf(TextKind.class);
    if (caption != null) {
      held.add(CAPTION);
    }
    if (label != null) {
      held.add(LABEL);
    }
    if (annotations.stream()
        .flatMap(row -> Json.tree(row).stream())
        .flatMap(row -> row.properties().stream())
        .anyMatch(
            cell -> !ColumnRole.hasRole(cell.getKey()) && !Template.isBlank(cell.getValue()))) {
      held.add(OTHER_CELLS);
    }
    return held;
  }

  /** Fails a request whose rows would lose some stored text that nothing in the input clears. */
  public static void requireSources(Set<TextKind> stored, VideoRequest video)
      throws VideoException {
    Set<TextKind> held = heldBy(video);
    Set<TextKind> sources = video.textSources();
    Predicate<TextKind> isAway = file -> stored.contains(file) && !sources.contains(file);
    // An empty cell does not clear what a file beside the video filled in.
    Set<TextKind> cleared = FILES.stream().anyMatch(isAway) ? Set.of() : sources;
    // Nor does the caption of NAME.json take the place of one that overruled it.
    boolean fallsBack = isAway.test(TEXT_FILE) && sources.contains(JSON_FILE);
    String lost =
        Stream.of(CAPTION, LABEL, OTHER_CELLS)
            .filter(stored::contains)
            .filter(
                kind ->
                    !(held.contains(kind) || cleared.contains(kind))
                        || (kind == CAPTION && fallsBack))
            .map(kind -> kind.noun)
            .collect(joining(" and "));
    if (!lost.isEmpty()) {
      throw new VideoException(
          Reason.MISSING,
          "the column or file that gave its "
              + lost
              + " is not in the input; bring it back, with --sidecars or --columns if it needs"
              + " those. To clear the text, leave that cell or file empty");
    }
  }

  /** Returns some kinds as datasets store them. */
  public static String spell(Set<TextKind> kinds) {
    return kinds.stream().sorted().map(kind -> String.valueOf(kind.letter)).collect(joining());
  }

  public static Set<TextKind> parse(String letters) {
    return Arrays.stream(values())
        .filter(kind -> letters.indexOf(kind.letter) >= 0)
        .collect(toSet());
  }
}
