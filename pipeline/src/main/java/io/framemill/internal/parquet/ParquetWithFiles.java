package io.framemill.internal.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * Reads a Parquet file in which some columns hold whole files: as plain bytes, or under the key
 * {@code bytes} as Hugging Face has them. Its records say where those are, and leave them there.
 */
public final class ParquetWithFiles implements Closeable {
  private static final String BYTES = "bytes";

  /** Returns what is to stand in a record for a file. */
  @FunctionalInterface
  public interface References {
    /**
     * Makes one.
     *
     * @param place where the file is in the table, such as {@code video/12}
     * @param path what its cell calls it; empty if nothing
     */
    JsonNode to(FileInfo file, String place, String path);
  }

  private final FileInfo file;
  private final ParquetInput input;
  private final References references;
  private long row;

  public ParquetWithFiles(Storage storage, FileInfo file, References references)
      throws IOException {
    this.file = file;
    this.references = references;
    input = new ParquetInput(storage.open(file), file.name());
  }

  public List<String> columns() {
    return input.schema().getFields().stream().map(Type::getName).toList();
  }

  /** Streams the records, with references in place of the files that some columns may hold. */
  public void read(Set<String> columnsOfFiles, Sink<ObjectNode> records) throws IOException {
    List<ColumnDescriptor> leaves =
        input.schema().getColumns().stream()
            .filter(leaf -> columnsOfFiles.contains(leaf.getPath()[0]) && holdsFiles(leaf))
            .toList();
    for (int group = 0; group < input.rowGroups().size(); group++) {
      List<Leaf> inGroup = new ArrayList<>();
      MessageType toRead = input.schema();
      for (ColumnDescriptor column : leaves) {
        Leaf leaf = new Leaf(column, group);
        inGroup.add(leaf);
        toRead = leaf.isInEveryRow ? leaf.removedFrom(toRead) : toRead;
      }
      input.read(
          group,
          toRead,
          record -> {
            inGroup.forEach(leaf -> leaf.referIn(record));
            row++;
            records.accept(record);
          });
    }
  }

  private static boolean holdsFiles(ColumnDescriptor leaf) {
    String[] path = leaf.getPath();
    return leaf.getPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
        && leaf.getPrimitiveType().getLogicalTypeAnnotation() == null
        && (path.length == 1
            ? leaf.getMaxRepetitionLevel() == 0
            : path[path.length - 1].equals(BYTES));
  }

  /** A column of bytes in one row group. */
  private final class Leaf {
    private final List<String> path;
    private final int group;

    /** If the footer says so, the column need not be read to tell which rows have a file. */
    private final boolean isInEveryRow;

    private int values;

    Leaf(ColumnDescriptor column, int group) {
      this.path = List.of(column.getPath());
      this.group = group;
      long nulls =
          input.rowGroups().get(group).getColumns().stream()
              .filter(chunk -> chunk.getPath().toList().equals(path))
              .mapToLong(chunk -> chunk.getStatistics().getNumNulls())
              .sum();
      isInEveryRow =
          path.size() <= 2
              && column.getMaxRepetitionLevel() == 0
              && (nulls == 0 || column.getMaxDefinitionLevel() == 0);
    }

    MessageType removedFrom(MessageType schema) {
      List<Type> fields = new ArrayList<>(schema.getFields());
      int at = schema.getFieldIndex(path.get(0));
      Type field = fields.remove(at);
      if (!field.isPrimitive() && field.asGroupType().getFieldCount() > 1) {
        GroupType cell = field.asGroupType();
        fields.add(
            at,
            cell.withNewFields(
                cell.getFields().stream().filter(key -> !key.getName().equals(BYTES)).toList()));
      }
      return new MessageType(schema.getName(), fields);
    }

    void referIn(ObjectNode record) {
      String column = path.get(0);
      if (path.size() == 1) {
        if (isInEveryRow || record.path(column).isBinary()) {
          record.set(column, next("", record.path(column)));
        }
      } else if (isInEveryRow) {
        ObjectNode others = record.withObjectProperty(column);
        record.putObject(column).<ObjectNode>set(BYTES, next("", others)).setAll(others);
      } else {
        List<JsonNode> cells = record.path(column).findParents(BYTES);
        for (int at = 0; at < cells.size(); at++) {
          if (cells.get(at).path(BYTES).isBinary()) {
            ((ObjectNode) cells.get(at))
                .set(BYTES, next(record.path(column).isArray() ? "/" + at : "", cells.get(at)));
          }
        }
      }
    }

    private JsonNode next(String suffix, JsonNode cell) {
      String name = path.get(0) + "/" + row + suffix;
      Member member = new Member.InParquet(file, path, group, values++);
      return references.to(
          FileInfo.of(member, name, -1, file.size() + "@" + file.version()),
          name,
          cell.path("path").asText("").strip());
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
