package io.framemill.internal.cli;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.export.ConversationExporter;
import io.framemill.internal.export.ExportReport;
import io.framemill.internal.export.Exporter;
import io.framemill.internal.flags.ClipFlags;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.Mp4Flags;
import io.framemill.internal.trainers.ChatTrainer;
import io.framemill.internal.trainers.Trainer;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    customSynopsis = "framemill export DATASET FOLDER [FLAGS]",
    description = "Writes each clip as an MP4 with its caption, as video trainers read them.")
final class ExportCommand implements Cli.Action {
  @Option(names = "--restoreDeleted", description = "Writes the clips again that you have deleted.")
  boolean restoreDeleted;

  @Option(
      names = "--adopt",
      description = "Takes over another dataset's folder; your edits there stay.")
  boolean adopt;

  @Option(
      names = "--keep",
      paramLabel = "RULES",
      description = "Exports only the clips that pass all, by any stored or added measure.")
  @Nullable String keep;

  @Option(
      names = "--for",
      paramLabel = "TRAINERS",
      description =
          "Also writes the dataset config of ai-toolkit, diffsynth, diffusion-pipe, ltx2 or"
              + " musubi-tuner. For llama-factory or ms-swift, it writes conversations and frames"
              + " instead.")
  @Nullable String trainers;

  @Mixin Mp4Flags mp4 = new Mp4Flags();

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    List<String> folders = common.operands();
    if (folders.size() != 2) {
      throw new UsageException(
          "name a dataset's folder, and then the folder for its clips; see 'framemill export"
              + " --help'");
    }
    String target = Flags.outputFolder("the folder for the clips", folders.get(1));
    Dataset dataset = Dataset.existing(common.storage(), folders.get(0));
    Exporter.Settings settings =
        new Exporter.Settings(
            mp4.quantizer(), restoreDeleted, adopt, ClipFlags.rules(keep), trainers());
    ExportReport report =
        takeConversations(settings.trainers())
            ? ConversationExporter.export(dataset, target, settings)
            : Exporter.export(dataset, target, settings);
    ExportReport.Export result = report.result(target);
    result.summary().forEach(out::println);
    result.warnings().forEach(err::println);
    common.answer(result);
    return Cli.DONE;
  }

  private Set<String> trainers() {
    Map<String, String> names = new TreeMap<>();
    Stream.of(Trainer.BY_NAME.keySet(), ChatTrainer.BY_NAME.keySet())
        .flatMap(Set::stream)
        .forEach(name -> names.put(name, name));
    return Stream.ofNullable(trainers)
        .flatMap(Pattern.compile("\\s*,\\s*")::splitAsStream)
        .map(name -> Flags.choice("--for", name, names))
        .collect(toSet());
  }

  private static boolean takeConversations(Set<String> trainers) {
    Set<String> ofChats = ChatTrainer.BY_NAME.keySet();
    boolean any = !Collections.disjoint(trainers, ofChats);
    if (any && !ofChats.containsAll(trainers)) {
      throw new UsageException(
          "--for: some of these trainers take conversations, and others MP4s; export for each kind"
              + " into a folder of its own");
    }
    return any;
  }
}
