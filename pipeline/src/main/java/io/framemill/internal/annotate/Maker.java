package io.framemill.internal.annotate;

import static java.util.stream.Collectors.toCollection;

import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Captioner;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A measure, a captioner or the signer, and the columns that it fills.
 *
 * @param spec as it was given, and so with a server's address; for the signer, the dataset's resize
 * @param columns one for each of its fields, in their order
 */
public record Maker(Kind kind, Spec spec, List<AddedColumn> columns) implements Serializable {
  public enum Kind {
    MEASURE,
    CAPTIONER,
    SIGNER
  }

  boolean isCaptioner() {
    return kind == Kind.CAPTIONER;
  }

  public static PluginInstance<Captioner> captioner(Catalog catalog, Spec spec) {
    return PluginInstance.from(catalog, CaptionerFactory.class, spec, CaptionerFactory::create);
  }

  /** Returns the clips that need no more work, given what each of its columns has of a shard. */
  static Set<String> settled(List<Map<String, ColumnEntry>> columns, boolean retryFailed) {
    return columns.get(0).keySet().stream()
        .filter(
            id ->
                columns.stream()
                    .allMatch(
                        column -> column.containsKey(id) && column.get(id).isSettled(retryFailed)))
        .collect(toCollection(HashSet::new));
  }
}
