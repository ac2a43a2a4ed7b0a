package io.framemill.internal.columns;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.SourceFact;
import io.framemill.internal.settings.KeepRule;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Chooses stored clips by the rules of {@code --keep}, without their frames.
 *
 * @param columns those that it needs
 */
public record Selection(Dataset dataset, List<AddedColumn> columns, List<KeepRule> rules)
    implements Serializable {
  private static final String DELETED = "marked as deleted";

  /**
   * The clips of a shard that are chosen.
   *
   * @param ids theirs, or if {@code allBut}, those of the others
   * @param leftOut how many others there are, by the reason as people read it
   */
  public record Chosen(Set<String> ids, boolean allBut, long size, Map<String, Long> leftOut)
      implements Serializable {
    public boolean has(String id) {
      return ids.contains(id) != allBut;
    }
  }

  /**
   * Returns the selection of some rules, which also leaves deleted clips out unless they are
   * wanted.
   *
   * @throws UsageException if a rule names no number of the dataset's
   */
  public static Selection of(
      Dataset dataset, List<AddedColumn> all, List<KeepRule> rules, boolean withDeleted)
      throws IOException {
    Set<String> named = rules.stream().map(KeepRule::measure).collect(toSet());
    SortedSet<String> numbers =
        all.stream()
            .map(AddedColumn::info)
            .filter(column -> column.givesValues() && column.field().type() == Field.Type.NUMBER)
            .map(ColumnInfo::name)
            .collect(toCollection(TreeSet::new));
    numbers.addAll(SourceFact.NAMES);
    if (!numbers.containsAll(named)) {
      numbers.addAll(Row.numbersOf(storedValues(dataset)).keySet());
    }
    for (String name : named) {
      if (!numbers.contains(name)) {
        throw new UsageException(
            "--keep: %s has no number %s, which annotate would have to add; %s"
                .formatted(dataset.root(), Words.quoted(name), Words.suggest(name, numbers)));
      }
    }
    return new Selection(
        dataset,
        all.stream()
            .filter(
                column ->
                    named.contains(column.name())
                        || (!withDeleted && column.info().field().equals(ColumnInfo.DELETED)))
            .toList(),
        rules);
  }

  /** Returns one of each value that {@code run --measure} has put into the rows. */
  public static List<Value> storedValues(Dataset dataset) throws IOException {
    Optional<ShardLine> smallest =
        dataset.complete().settings().containsKey("measure")
            ? dataset.shardList().stream().min(comparingLong(ShardLine::bytes))
            : Optional.empty();
    List<Value> values = new ArrayList<>();
    if (smallest.isPresent()) {
      FileInfo shard =
          dataset.storage().find(dataset.path(Dataset.Folder.DATA, smallest.get().name()));
      dataset.read(shard, any -> values.isEmpty(), row -> values.addAll(row.values()));
    }
    return values;
  }

  /** Chooses no more than so many of a shard's clips: the first that pass. */
  public Chosen in(ShardLine shard, long most) throws IOException {
    Chosen all = in(shard);
    return all.size <= most
        ? all
        : new Chosen(
            dataset.views(shard).stream()
                .map(view -> view.header().id())
                .filter(all::has)
                .limit(most)
                .collect(toSet()),
            false,
            most,
            all.leftOut);
  }

  public Chosen in(ShardLine shard) throws IOException {
    ShardColumns added = ShardColumns.read(columns, shard);
    Map<String, Long> leftOut = new TreeMap<>();
    Map<String, Map<String, Double>> numbersById = new HashMap<>();
    ShardLine.Items items = shard.items();
    // Some formats have to be read whole for their ids.
    if (items == null || !rules.stream().allMatch(rule -> added.has(rule.measure()))) {

      dataset
          .views(shard)
          .forEach(view -> numbersById.put(view.header().id(), numbersOf(added.withValues(view))));
    } else if (rules.isEmpty()) {
      Set<String> deleted = added.deleted();
      return new Chosen(
          deleted, true, items.view() - deleted.size(), Map.of(DELETED, (long) deleted.size()));
    } else {
      added.ids().forEach(id -> numbersById.put(id, Row.numbersOf(added.values(id))));
      leftOut.put(whyNot(Map.of()).orElseThrow(), items.view() - numbersById.size());
    }
    Set<String> ids = new HashSet<>();
    numbersById.forEach(
        (id, numbers) ->
            (added.isDeleted(id) ? Optional.of(DELETED) : whyNot(numbers))
                .ifPresentOrElse(
                    reason -> leftOut.merge(reason, 1L, Long::sum), () -> ids.add(id)));
    return new Chosen(ids, false, ids.size(), leftOut);
  }

  private static Map<String, Double> numbersOf(Row view) {
    Map<String, Double> numbers = new HashMap<>(SourceFact.of(view.header().video()));
    numbers.putAll(view.numbers());
    return numbers;
  }

  private Optional<String> whyNot(Map<String, Double> numbers) {
    for (KeepRule rule : rules) {
      Double number = numbers.get(rule.measure());
      if (number == null || !rule.passes(number)) {
        return Optional.of(
            number == null ? "without a value for " + rule.measure() : "failing " + rule);
      }
    }
    return Optional.empty();
  }

  /** Returns the line that counts the clips that some choices left out, if they left any. */
  public static Optional<String> describe(Collection<Map<String, Long>> leftOut) {
    Map<String, Long> sums = new TreeMap<>();
    leftOut.forEach(
        counts -> counts.forEach((reason, count) -> sums.merge(reason, count, Long::sum)));
    sums.values().removeIf(count -> count == 0);
    return sums.isEmpty()
        ? Optional.empty()
        : Optional.of(
            sums.entrySet().stream()
                .map(sum -> Words.count(sum.getValue(), "clip") + " " + sum.getKey())
                .collect(joining(", ", "Left out ", "")));
  }
}
