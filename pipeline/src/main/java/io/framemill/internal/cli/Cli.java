package io.framemill.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.UsageException;
import io.framemill.internal.Secrets;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.plan.JobSpec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns whatever it throws into a message and an exit status. */
@Command(
    name = "framemill",
    header = {
      "Examples:",
      "  framemill run --input=videos/ --output=out --recipe='vjepa2 clips=3'",
      "  framemill run --input=list.csv --output=gs://bucket/out --format=tfrecord \\",
      "      --sampler='uniform frames=16' --resize='fixed height=256 width=448'",
      "  framemill inspect out --html=out.html%n"
    },
    customSynopsis = "framemill COMMAND [FLAGS]",
    description = "Framemill turns videos into the tensors that video models expect.",
    commandListHeading = "%nCommands, each with its own --help:%n",
    footer = "%nExit status: 0 done, 1 failed, 2 wrong usage.")
public record Cli(PrintStream out, PrintStream err, Graph graph) {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private static final int HELP_WIDTH = 100;
  private static final String NO_HELP = "--help=false";

  /** Adds a job's transforms to a pipeline. */
  @FunctionalInterface
  public interface Graph {
    void addTo(Pipeline pipeline, JobSpec job);
  }

  /** One of the commands, with its flags in its fields. */
  interface Action {
    /** Returns the exit status. */
    int run(PrintStream out, PrintStream err) throws IOException, VideoException;
  }

  public int run(List<String> words) {
    boolean verbose = words.contains("--verbose") || words.contains("--verbose=true");
    try {
      return dispatch(words);
    } catch (IOException | RuntimeException | VideoException | OutOfMemoryError | LinkageError e) {
      ErrorMessage error = ErrorMessage.of(e);
      err.println("framemill: " + Secrets.removeFromMessage(error.message()));
      if (verbose) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        err.print(Secrets.removeFromMessage(trace.toString()));
      }
      return error.status();
    }
  }

  /** Keeps the libraries' logs off the terminal, unless they are asked for. */
  private static void configureLogs(boolean verbose) {
    java.util.logging.Logger.getLogger("").setLevel(verbose ? Level.INFO : Level.OFF);
    if (verbose) {
      System.setProperty("framemill.ffmpegLog", "true");
    }
  }

  private int dispatch(List<String> words) throws IOException, VideoException {
    String first = words.isEmpty() ? "help" : words.get(0);
    if (first.equals("--version") || first.equals("version")) {
      out.println("framemill " + Version.CURRENT);
      return DONE;
    }
    if (first.equals("help") || words.stream().anyMatch(Cli::asksForHelp)) {
      CommandLine all = withAllCommands();
      String topic = first.equals("help") && words.size() > 1 ? words.get(1) : first;
      (words.isEmpty() ? err : out).print(help(all.getSubcommands().getOrDefault(topic, all)));
      return words.isEmpty() ? WRONG_USAGE : DONE;
    }
    if (first.equals("run") || first.equals("annotate")) {
      WarmUp.beam();
    }
    // Only the command that runs is shown to picocli, which takes a while to study each.
    Action action =
        commands()
            .filter(command -> command.getClass().getAnnotation(Command.class).name().equals(first))
            .findFirst()
            .orElseThrow(() -> unknownCommand(first));
    CommonFlags common =
        Flags.parseInto(
            action, words.stream().skip(1).filter(word -> !word.equals(NO_HELP)).toList());
    configureLogs(common.verbose);
    return action.run(
        common.resultFile == null
            ? out
            : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
        err);
  }

  /** No form of the flag may reach Beam, which would answer it by ending the process. */
  private static boolean asksForHelp(String word) {
    return word.matches("-h|--help(=.*)?") && !word.equals(NO_HELP);
  }

  private Stream<Action> commands() {
    return Stream.of(
        new RunCommand(graph),
        new AnnotateCommand(),
        new PluginsCommand(),
        new ProbeCommand(),
        new InspectCommand(),
        new VerifyCommand(),
        new ExportCommand(),
        new ScoresCommand(),
        new DoctorCommand());
  }

  private CommandLine withAllCommands() {
    CommandLine all = new CommandLine(this);
    commands().forEach(all::addSubcommand);
    return all;
  }

  private UsageException unknownCommand(String word) {
    if (word.startsWith("-")) {
      return new UsageException(
          "a command comes first, as in 'framemill run " + Secrets.removeFromMessage(word) + "'");
    }
    // picocli offers any name that shares two letters with the word.
    List<String> offered =
        new UnmatchedArgumentException(withAllCommands(), List.of(word)).getSuggestions();
    return new UsageException(
        "there is no command "
            + Words.quoted(word)
            + "; "
            + Words.closest(word, offered)
                .map(close -> "did you mean '" + close + "'?")
                .orElse("'framemill --help' lists them"));
  }

  private static String help(CommandLine command) {
    command
        .getCommandSpec()
        .usageMessage()
        .width(HELP_WIDTH)
        .longOptionsMaxWidth(26)
        .sortOptions(false)
        .showDefaultValues(true);
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF);
  }
}
