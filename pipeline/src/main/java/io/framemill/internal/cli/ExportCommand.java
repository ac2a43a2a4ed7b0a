package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.export.Exporter;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "export",
    customSynopsis = "framemill export DATASET FOLDER [FLAGS]",
    description = "Writes each clip as an MP4 with its caption, as video trainers read them.")
final class ExportCommand implements Cli.Action {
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
    Exporter.Result result =
        Exporter.export(
            Dataset.existing(common.storage(), folders.get(0)), target, mp4.quantizer());
    out.println("Exported " + Words.count(result.clips(), "clip") + " to " + target);
    if (result.removedFiles() > 0) {
      out.println(
          "Removed "
              + Words.count(result.removedFiles(), "file")
              + " of an earlier export, whose clips the dataset lacks");
    }
    if (result.withoutCaption() > 0) {
      err.println(
          "Warning: the caption is empty for "
              + Words.count(result.withoutCaption(), "clip")
              + "; give the job captions, as with --sidecars, and run it with --refresh");
    }
    return Cli.DONE;
  }
}
