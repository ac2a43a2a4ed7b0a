package io.framemill.internal.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.report.ScoreTable;
import io.framemill.internal.storage.Locations;
import io.framemill.scores.Reduce;
import io.framemill.scores.Scores;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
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
      description = "The encoding of the model's output; else it is detected.")
  @Nullable String charset;

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    Reduce overlaps = Flags.choice("--reduce", requireNonNullElse(reduce, "max"), Reduce.class);
    ScoreTable table =
        ScoreTable.read(
            common.dataset(), requireNonNull(scores), Flags.charset(charset), err::println);
    boolean byFrame = table.hasSingleScores() || reduce != null;
    Sink<OutputStream> results =
        file -> {
          for (String video : table.videos()) {
            double[] values =
                byFrame
                    ? Scores.frameScores(
                        table.frameCount(video), table.frames(video), table.scores(video), overlaps)
                    : Scores.aggregate(table.logits(video));
            Json.writeLine(
                file,
                Json.object()
                    .put("video_id", video)
                    .putPOJO(byFrame ? "frame_scores" : "probabilities", values));
          }
        };
    if (output == null) {
      results.accept(out);
    } else {
      common.storage().write(Locations.absolute(output), results);
    }
    if (table.unscoredVideos() > 0) {
      err.println(
          "Warning: no scores for "
              + Words.count(table.unscoredVideos(), "video")
              + " of the dataset.");
    }
    return Cli.DONE;
  }
}
