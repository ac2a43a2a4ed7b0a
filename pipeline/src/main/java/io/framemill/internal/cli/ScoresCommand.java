package io.framemill.internal.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.report.Predictions;
import io.framemill.internal.report.ScoreTable;
import io.framemill.internal.storage.Locations;
import io.framemill.scores.Reduce;
import io.framemill.scores.Scores;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scores",
    customSynopsis = "framemill scores DATASET --scores=FILE [FLAGS]",
    description = "Turns a model's output for each row into results for each video.")
final class ScoresCommand implements Cli.Action {
  @Option(
      names = "--scores",
      paramLabel = "FILE",
      required = true,
      description = "The model's output for each row id, as CSV, JSONL or Parquet.")
  @Nullable String scores;

  @Option(
      names = "--reduce",
      paramLabel = "NAME",
      description = "For a frame that several rows cover: max (the default), mean or first.")
  @Nullable String reduce;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Where the results go; else to standard output.")
  @Nullable String output;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The encoding of the model's output; else UTF-8.")
  @Nullable String charset;

  @Mixin CommonFlags common = new CommonFlags();

  /** What {@code framemill.scores} returns in Python. */
  private record Result(
      List<ObjectNode> videos, Predictions.@Nullable Accuracy accuracy, long unscoredVideos) {}

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    Reduce overlaps = Flags.choice("--reduce", requireNonNullElse(reduce, "max"), Reduce.class);
    Dataset dataset = common.dataset();
    ScoreTable table =
        ScoreTable.read(dataset, requireNonNull(scores), Flags.charset(charset), err::println);
    boolean byFrame = table.hasSingleScores() || reduce != null;
    boolean predicts = !byFrame && table.hasLabels();
    Predictions predictions =
        new Predictions(table, dataset.descriptor().map(Descriptor::labelMap).orElse(Map.of()));
    // Only a caller that asks for them needs all the lines in memory.
    List<ObjectNode> kept = new ArrayList<>();
    Sink<OutputStream> results =
        file -> {
          for (String video : table.videos()) {
            double[] values =
                byFrame
                    ? Scores.frameScores(
                        table.frameCount(video), table.frames(video), table.scores(video), overlaps)
                    : Scores.aggregate(table.logits(video));
            ObjectNode line = Json.object().put("video_id", video);
            if (predicts) {
              line.setAll(predictions.add(video, values));
            }
            Json.writeLine(file, line.putPOJO(byFrame ? "frame_scores" : "probabilities", values));
            if (common.resultFile != null) {
              kept.add(line);
            }
          }
        };
    if (output == null) {
      results.accept(out);
    } else {
      common.storage().write(Locations.absolute(output), results);
    }
    predictions.summary().forEach(err::println);
    if (table.unscoredVideos() > 0) {
      err.println(
          "Warning: no scores for "
              + Words.count(table.unscoredVideos(), "video")
              + " of the dataset.");
    }
    common.answer(new Result(kept, predictions.accuracy().orElse(null), table.unscoredVideos()));
    return Cli.DONE;
  }
}
