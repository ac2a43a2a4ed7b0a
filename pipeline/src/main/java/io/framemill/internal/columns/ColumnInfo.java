package io.framemill.internal.columns;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.framemill.internal.Words;
import io.framemill.spi.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The content of a column's {@code column.json}.
 *
 * @param type a {@link Field.Type}, in lower case
 * @param madeBy the flag that made it, with all that decides its values
 */
public record ColumnInfo(String name, String type, String madeBy) implements Serializable {
  /** What has made a column that people gave. */
  public static final String IMPORTED = "--from";

  /** Stands for what has made a column while its files are being swapped for others. */
  public static final String HALF_REPLACED = "unfinished";

  /** Starts what has made a column that marks copies. */
  private static final String SEARCHED = "--duplicates";

  /** Is 1 for a clip of which the dataset keeps a better copy. */
  public static final ColumnInfo DUPLICATE =
      of(new Field("duplicate", Field.Type.NUMBER), SEARCHED);

  private static final String AGAINST = SEARCHED + " --against=";

  /** What a captioner wrote of each clip. */
  public static final Field CAPTION = new Field("caption", Field.Type.TEXT);

  /** What a person wrote, which counts before that. */
  public static final Field EDITED_CAPTION = new Field("edited_caption", Field.Type.TEXT);

  /** Is not 0 for a clip that a person has thrown out, and that readers leave out. */
  public static final Field DELETED = new Field("deleted", Field.Type.NUMBER);

  public static ColumnInfo of(Field field, String madeBy) {
    return new ColumnInfo(field.name(), Words.of(field.type()), madeBy);
  }

  /** Returns the column that is 1 for a clip of which another dataset has a copy. */
  public static ColumnInfo leakedFrom(String dataset) {
    return of(new Field("leaked", Field.Type.NUMBER), AGAINST + dataset);
  }

  /** Returns whether its entries name the clips that theirs are copies of. */
  public boolean marksCopies() {
    return madeBy.startsWith(SEARCHED);
  }

  /** Returns where those clips are, if that is another dataset. */
  public Optional<String> against() {
    return madeBy.startsWith(AGAINST)
        ? Optional.of(madeBy.substring(AGAINST.length()))
        : Optional.empty();
  }

  @JsonIgnore
  public boolean isImported() {
    return madeBy.equals(IMPORTED);
  }

  /** Returns whether its values cost money or a person's time, and not only a rerun. */
  @JsonIgnore
  public boolean isCostly() {
    return isImported() || field().equals(CAPTION);
  }

  public Field field() {
    return new Field(name, Field.Type.valueOf(type.toUpperCase(Locale.ROOT)));
  }

  /** Returns whether it stands among a row's values, and does not change the row itself. */
  public boolean givesValues() {
    return !List.of(CAPTION, EDITED_CAPTION, DELETED).contains(field());
  }
}
