package io.framemill.internal.report;

import io.framemill.internal.dataset.Descriptor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What {@code framemill.inspect} returns in Python.
 *
 * @param counts those of the whole dataset, once it is complete
 * @param sampledRows how many rows the fields after it describe
 */
public record Inspection(
    Map<String, String> settings,
    Descriptor.@Nullable Counts counts,
    long sampledRows,
    Map<String, Long> shapes,
    @Nullable Spread videoSeconds,
    Map<String, Spread> measures,
    Map<String, Coverage> columns) {

  record Spread(double min, double median, double max) {
    static Spread of(double[] rising) {
      return new Spread(rising[0], rising[rising.length / 2], rising[rising.length - 1]);
    }

    String spelled(DoubleFunction<String> words) {
      return words.apply(min) + " to " + words.apply(max) + ", median " + words.apply(median);
    }
  }

  /** How many clips have a value in an added column, and for how many that failed. */
  record Coverage(long values, long failed) {}

  public static Inspection of(DatasetSample sample) {
    Map<String, Long> shapes = new LinkedHashMap<>();
    sample.commonShapes().forEach(shape -> shapes.put(shape.getKey(), shape.getValue()));
    Map<String, Spread> measures = new TreeMap<>();
    sample.measures().forEach(name -> measures.put(name, Spread.of(sample.values(name))));
    Map<String, Coverage> columns = new TreeMap<>();
    sample
        .tallies()
        .forEach(
            (column, tally) ->
                columns.put(column.name(), new Coverage(tally.values(), tally.failed())));
    double[] seconds = sample.seconds();
    return new Inspection(
        sample.descriptor().settings(),
        sample.descriptor().counts(),
        sample.rows().count(),
        shapes,
        seconds.length == 0 ? null : Spread.of(seconds),
        measures,
        columns);
  }
}
