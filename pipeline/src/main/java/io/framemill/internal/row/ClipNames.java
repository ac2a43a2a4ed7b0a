package io.framemill.internal.row;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Hashes;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names for a clip's files, which are safe and distinct whatever the video's id is. */
public final class ClipNames {
  /** What {@link #of} returns. */
  public static final Pattern FORM = Pattern.compile("([A-Za-z0-9]+-)*[0-9a-f]{16}-c\\d{4,}v\\d+");

  private static final Pattern WORD = Pattern.compile("[A-Za-z]+|[0-9]+");

  /** With this, a name and its endings fit the 100 bytes of a plain tar's header. */
  private static final int MAX_READABLE = 48;

  private ClipNames() {}

  /**
   * Returns the name of a row's view, such as {@code Beach-Day-2-01f3a59c77d2e4b8-c0003v0}: the end
   * of the video's id for people to read, a hash of all of it, and the clip's and view's numbers.
   */
  public static String of(RowHeader row) {
    String id = row.video().videoId();
    // Hugging Face would take a lower-case "train", "test" or "val" for the name of a split.
    String words =
        WORD.matcher(id.replaceFirst("\\.[A-Za-z][A-Za-z0-9]{1,3}$", ""))
            .results()
            .map(
                word ->
                    word.group().substring(0, 1).toUpperCase(Locale.ROOT)
                        + word.group().substring(1)
                        + "-")
            .collect(joining());
    int start =
        words.length() <= MAX_READABLE
            ? 0
            : words.indexOf('-', words.length() - MAX_READABLE - 1) + 1;
    return String.format(
        Locale.ROOT,
        // Uncounted clips may go by their first frames. More digits keep those in order, and
        // keep them from taking the names, and a person's edits, of counted clips that show
        // something else.
        row.position().clips() == 0 ? "%s%s-c%07dv%d" : "%s%s-c%04dv%d",
        words.substring(start),
        hashOf(id),
        row.position().clip(),
        row.position().view());
  }

  /** Returns what stands for a video's id in the names of its clips. */
  public static String hashOf(String videoId) {
    return Hashes.hex(videoId);
  }

  /** Returns the {@linkplain #hashOf hash} in a name. */
  public static String videoOf(String name) {
    return name.substring(name.lastIndexOf('-') - 16, name.lastIndexOf('-'));
  }

  /** Returns whether two names number their clips in the same way. */
  public static boolean areNumberedAlike(String one, String other) {
    return isUncounted(one) == isUncounted(other);
  }

  private static boolean isUncounted(String name) {
    return placeOf(name).matches("c\\d{7}v\\d+");
  }

  /** Returns the numbers of the clip and the view in a name. */
  public static String placeOf(String name) {
    return name.substring(name.lastIndexOf('-') + 1);
  }
}
