package io.framemill.scores;

import static java.util.stream.Collectors.toMap;

import io.framemill.UsageException;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.report.ScoreTable;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a model's output to the dataset that it was run on.
 *
 * <p>The output is a CSV, JSONL or Parquet file with one line for each row, named by its {@code
 * id}. A video that has no line at all is left out; one that lacks some of its lines is an error.
 */
public final class DatasetScores {
  private static final Logger LOG = LoggerFactory.getLogger(DatasetScores.class);

  private final ScoreTable table;

  private DatasetScores(ScoreTable table) {
    this.table = table;
  }

  /**
   * Reads both.
   *
   * @throws UsageException if they do not fit together
   */
  public static DatasetScores read(String dataset, String modelOutput) throws IOException {
    return new DatasetScores(
        ScoreTable.read(Dataset.existing(Storage.DEFAULT, dataset), modelOutput, null, LOG::info));
  }

  /** Returns, by video id, the mean softmax of its rows' {@code logits}. */
  public SortedMap<String, double[]> probabilities() {
    return all(video -> Scores.aggregate(table.logits(video)));
  }

  /** Returns, by video id, each frame's share of its rows' {@code score}. */
  public SortedMap<String, double[]> frameScores(Reduce reduce) {
    return all(
        video ->
            Scores.frameScores(
                table.frameCount(video), table.frames(video), table.scores(video), reduce));
  }

  private SortedMap<String, double[]> all(Function<String, double[]> result) {
    return table.videos().stream()
        .collect(toMap(video -> video, result, (one, other) -> one, TreeMap::new));
  }
}
