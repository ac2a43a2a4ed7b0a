package io.framemill.internal.dataset;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.row.RowHeader;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code shards.jsonl}. It is also the name of the shard's receipt.
 *
 * @param items null if they were not counted when it was written
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ShardLine(String name, long rows, long bytes, String crc32c, @Nullable Items items)
    implements Serializable {
  private static final Pattern RECEIPT_NAME =
      Pattern.compile(
          "(.+)\\.(\\d{1,18})\\.(\\d{1,18})\\.([0-9a-f]{8})(?:\\.v(\\d{1,18})a(\\d{1,18}))?\\.json");

  /**
   * How many items a reader that joins parts finds in a shard. With these counts it can index a
   * dataset without opening any shard.
   *
   * @param view with one item for each view of a clip
   * @param annotation with one for each manifest row of each view, and at least one for the view
   */
  public record Items(long view, long annotation) implements Serializable {
    public static final Items NONE = new Items(0, 0);

    public Items plus(RowHeader row) {
      return row.position().part() > 0
          ? this
          : new Items(view + 1, annotation + Math.max(1, row.video().annotations().size()));
    }
  }

  static Optional<ShardLine> ofReceipt(String receiptName) {
    Matcher parts = RECEIPT_NAME.matcher(receiptName);
    if (!parts.matches()) {
      return Optional.empty();
    }
    IntToLongFunction number = group -> Long.parseLong(parts.group(group));
    Items items =
        parts.group(5) == null ? null : new Items(number.applyAsLong(5), number.applyAsLong(6));
    return Optional.of(
        new ShardLine(
            parts.group(1), number.applyAsLong(2), number.applyAsLong(3), parts.group(4), items));
  }

  ShardLine withoutItems() {
    return new ShardLine(name, rows, bytes, crc32c, null);
  }

  public String receiptName() {
    String counts = items == null ? "" : ".v" + items.view + "a" + items.annotation;
    return name + "." + rows + "." + bytes + "." + crc32c + counts + ".json";
  }
}
