package io.framemill.internal.columns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.RowSchema;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a column says of one view of a clip: its value, or why it has none.
 *
 * @param id that of the view's first row
 * @param framesHash tells whether a later shard has the same frames under that id; empty if unknown
 * @param copyOf in a column that marks copies, the id of the clip that this one copies
 */
public record ColumnEntry(
    String id,
    String framesHash,
    @Nullable Value value,
    @Nullable String copyOf,
    @Nullable Reason failure,
    @Nullable String message)
    implements Serializable {
  private static final String ID = "id";
  private static final String HASH = "frames_hash";
  private static final String FAILURE = "failure";
  private static final String MESSAGE = "failure_message";

  /** The names that a column's file has beside the column's own. */
  public static final List<String> KEYS = List.of(ID, FAILURE, MESSAGE, HASH);

  /** Is in the file of a column that marks copies. */
  public static final String COPY_OF = "duplicate_of";

  public static ColumnEntry of(String id, String framesHash, Value value) {
    return new ColumnEntry(id, framesHash, value, null, null, null);
  }

  /** Returns what a column that marks copies says of this entry's clip. */
  public ColumnEntry asMark(ColumnInfo column, @Nullable String original) {
    return failure != null
        ? this
        : new ColumnEntry(
            id,
            framesHash,
            new Value.Scalar(column.name(), original == null ? 0 : 1),
            original,
            null,
            null);
  }

  public static ColumnEntry failed(String id, String framesHash, VideoException cause) {
    return new ColumnEntry(
        id, framesHash, null, null, cause.reason(), Secrets.removeFromMessage(cause.getMessage()));
  }

  /** Returns whether a job need not try this clip again. */
  public boolean isSettled(boolean retryFailed) {
    return failure == null || !(retryFailed || failure.mayPass());
  }

  /** Returns this one in the place of an earlier one, unless a failure would then undo a value. */
  public ColumnEntry over(ColumnEntry earlier) {
    return value == null && earlier.value != null ? earlier : this;
  }

  static Map<String, ColumnType> layout(ColumnInfo column) {
    Field field = column.field();
    Map<String, ColumnType> columns = new LinkedHashMap<>(Map.of(ID, ColumnType.Plain.TEXT));
    columns.put(field.name(), RowSchema.typeOf(field.type()));
    if (column.marksCopies()) {
      columns.put(COPY_OF, ColumnType.Plain.TEXT);
    }
    KEYS.forEach(key -> columns.put(key, ColumnType.Plain.TEXT));
    return columns;
  }

  ObjectNode cells() {
    ObjectNode cells =
        Json.object()
            .put(ID, id)
            .put(HASH, framesHash)
            .put(COPY_OF, copyOf)
            .put(FAILURE, failure == null ? null : failure.toString())
            .put(MESSAGE, message);
    return value == null ? cells : cells.set(value.name(), Cells.cell(value));
  }

  static ColumnEntry ofCells(Field field, JsonNode cells) {
    return new ColumnEntry(
        cells.path(ID).asText(),
        cells.path(HASH).asText(),
        cells.hasNonNull(field.name()) ? Cells.value(field, cells.get(field.name())) : null,
        cells.path(COPY_OF).textValue(),
        cells.hasNonNull(FAILURE)
            ? Json.MAPPER.convertValue(cells.get(FAILURE), Reason.class)
            : null,
        cells.path(MESSAGE).textValue());
  }
}
