package io.framemill.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.report.Page;
import io.framemill.internal.report.ScoreTable;
import io.framemill.internal.report.Survey;
import io.framemill.internal.report.Verifier;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.scores.Reduce;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** {@code framemill inspect}, {@code verify} and {@code scores}. */
final class DatasetCommands {
  private static final int EXAMPLES = 12;
  private static final int MAX_PROBLEMS = 100;

  private DatasetCommands() {}

  private static Dataset dataset(Flags flags, String... keys) throws IOException {
    flags.allowOnly(Flags.withCommon(keys));
    Logs.configure(flags.isSet(Flag.VERBOSE));
    return Dataset.existing(flags.storage(), flags.operand("a dataset's folder"));
  }

  static int inspect(Flags flags, PrintStream out) throws IOException {
    Dataset dataset = dataset(flags, "html");
    Optional<String> page = flags.find("html").map(Locations::absolute);
    Survey survey = Survey.of(dataset, page.isPresent() ? EXAMPLES : 0);
    survey.lines(dataset.root()).forEach(out::println);
    if (page.isPresent()) {
      write(
          flags.storage(),
          page.get(),
          file -> file.write(Page.of(Locations.name(dataset.root()), survey).getBytes(UTF_8)));
      out.println("Wrote " + page.get());
    }
    return CommandLine.DONE;
  }

  static int verify(Flags flags, PrintStream out) throws IOException {
    Dataset dataset = dataset(flags);
    AtomicLong problems = new AtomicLong();
    Verifier.verify(
        dataset,
        problem -> {
          if (problems.incrementAndGet() <= MAX_PROBLEMS) {
            out.println(problem);
          }
        });
    if (problems.get() > 0) {
      throw new JobException(dataset.root() + " has " + Words.count(problems.get(), "problem"));
    }
    out.println(dataset.root() + " is sound: its checksums, rows, ledger and counts agree.");
    return CommandLine.DONE;
  }

  static int scores(Flags flags, PrintStream out, PrintStream err) throws IOException {
    Dataset dataset = dataset(flags, "scores", "reduce", Flag.OUTPUT.key(), Flag.CHARSET.key());
    String modelOutput =
        flags
            .find("scores")
            .orElseThrow(
                () ->
                    new UsageException(
                        "--scores=FILE is required: the model's output for each row id"));
    Reduce reduce = Flags.constant("--reduce", flags.find("reduce").orElse("max"), Reduce.class);
    ScoreTable table =
        ScoreTable.read(
            flags.storage(),
            dataset.root(),
            modelOutput,
            flags.charset().orElse(null),
            err::println);
    boolean byFrame = table.hasSingleScores() || flags.find("reduce").isPresent();
    Sink<OutputStream> results =
        file -> {
          for (String video : table.videos()) {
            double[] values =
                byFrame ? table.frameScores(video, reduce) : table.probabilities(video);
            Json.writeLine(
                file,
                Json.object()
                    .put("video_id", video)
                    .putPOJO(byFrame ? "frame_scores" : "probabilities", values));
          }
        };
    Optional<String> output = flags.location(Flag.OUTPUT);
    if (output.isPresent()) {
      write(flags.storage(), output.get(), results);
    } else {
      results.accept(out);
    }
    if (table.unscoredVideos() > 0) {
      err.println(
          "Warning: no scores for "
              + Words.count(table.unscoredVideos(), "video")
              + " of the dataset.");
    }
    return CommandLine.DONE;
  }

  private static void write(Storage storage, String location, Sink<OutputStream> content)
      throws IOException {
    try (Draft draft = storage.draft(location, Locations.parent(location), Draft.Mode.REPLACE)) {
      content.accept(draft.stream());
      draft.publish();
    }
  }
}
