package io.framemill.internal.table;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What a column can mean, and the names that it is known by, best first. */
public enum ColumnRole {
  VIDEO("video video_path path file url file_name video_file_name"),
  ID("id"),
  LABEL("label"),
  CAPTION("caption text prompt"),
  START("start"),
  END("end"),
  IMAGE("image"),
  MASK("mask"),
  PARAMS("params");

  /** The column that lists a row's videos, which counts where no other gives one. */
  public static final String VIDEOS = "videos";

  private static final Pattern WORD_BREAK = Pattern.compile("[ -]");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is.
  private final List<String> names;

  ColumnRole(String names) {
    this.names = List.of(names.split(" "));
  }

  public String key() {
    return Words.of(this);
  }

  public List<String> names() {
    return names;
  }

  /** Returns a column's name as it is compared: "Video Path" is {@code video_path}. */
  public static String normalise(String column) {
    return WORD_BREAK.matcher(TextFile.clean(column).toLowerCase(Locale.ROOT)).replaceAll("_");
  }

  /** Returns what the names of one role have in common; of any other column, its name. */
  public static String meaning(String column) {
    String name = normalise(column);
    return Arrays.stream(values())
        .filter(role -> role.names().contains(name))
        .map(ColumnRole::key)
        .findFirst()
        .orElse(name);
  }

  /** Reads the words of {@code --columns}. */
  public static Map<ColumnRole, Template> templates(Map<String, String> words) {
    List<String> keys = Arrays.stream(values()).map(ColumnRole::key).toList();
    Map<ColumnRole, Template> templates = new EnumMap<>(ColumnRole.class);
    words.forEach(
        (key, text) -> {
          int role = keys.indexOf(key.toLowerCase(Locale.ROOT));
          if (role < 0) {
            throw new UsageException(
                "--columns cannot map " + Words.quoted(key) + "; " + Words.suggest(key, keys));
          }
          templates.put(values()[role], Template.parse(text));
        });
    if (words.containsKey(VIDEO.key()) && requireNonNull(templates.get(VIDEO)).isEmpty()) {
      throw new UsageException("--columns cannot unmap video; every row needs one");
    }
    return templates;
  }

  public static boolean hasRole(String column) {
    String name = normalise(column);
    return name.equals(VIDEOS)
        || Arrays.stream(values()).anyMatch(role -> role.names().contains(name));
  }
}
