package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.config.Flags;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.apache.beam.sdk.Pipeline;

/** Picks the command, and turns whatever it throws into a message and an exit status. */
public record CommandLine(PrintStream out, PrintStream err, Graph graph) {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private static final List<String> COMMANDS =
      List.of("run", "plugins", "probe", "inspect", "verify", "scores", "doctor", "help");

  /** Adds a job's transforms to a pipeline. */
  @FunctionalInterface
  public interface Graph {
    void addTo(Pipeline pipeline, JobSpec job);
  }

  public int run(List<String> words) {
    boolean verbose = words.contains("--verbose") || words.contains("--verbose=true");
    try {
      return dispatch(words);
    } catch (IOException | RuntimeException | VideoException | OutOfMemoryError | LinkageError e) {
      Failure failure = Failure.of(e);
      err.println("framemill: " + Locations.scrub(failure.message()));
      if (verbose) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        err.print(Locations.scrub(trace.toString()));
      }
      return failure.status();
    }
  }

  private int dispatch(List<String> words) throws IOException, VideoException {
    if (words.isEmpty()) {
      err.print(Help.of("help"));
      return WRONG_USAGE;
    }
    String command = words.get(0);
    List<String> rest = words.subList(1, words.size());
    if (command.equals("--version") || command.equals("version")) {
      out.println("framemill " + Version.CURRENT);
      return DONE;
    }
    if (command.equals("help") || words.contains("--help") || words.contains("-h")) {
      out.print(Help.of(command.equals("help") && !rest.isEmpty() ? rest.get(0) : command));
      return DONE;
    }
    return switch (command) {
      case "run" -> new RunCommand(err, graph).run(Flags.parse(rest));
      case "plugins" -> PluginsCommand.run(Flags.parse(rest), out);
      case "probe" -> ProbeCommand.run(Flags.parse(rest, Flags.ID_KEY), out);
      case "inspect" -> DatasetCommands.inspect(Flags.parse(rest, "html"), out);
      case "verify" -> DatasetCommands.verify(Flags.parse(rest), out);
      case "scores" -> DatasetCommands.scores(Flags.parse(rest, "scores", "reduce"), out, err);
      case "doctor" -> DoctorCommand.run(Flags.parse(rest), out);
      default ->
          throw new UsageException(
              command.startsWith("-")
                  ? "a command comes first, as in 'framemill run " + Locations.scrub(command) + "'"
                  : "there is no command "
                      + Words.quoted(command)
                      + "; "
                      + Words.suggest(command, COMMANDS));
    };
  }
}
