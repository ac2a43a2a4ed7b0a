package io.framemill.internal.cli;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.report.DatasetSample;
import io.framemill.internal.report.HtmlReport;
import io.framemill.internal.report.Inspection;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "inspect",
    customSynopsis = "framemill inspect DATASET [FLAGS]",
    description = "Sums a dataset up, and can show its clips in a page.")
final class InspectCommand implements Cli.Action {

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Writes one self-contained page of clips, timelines, histograms and failures.")
  @Nullable String html;

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    Dataset dataset = common.dataset();
    String page = Flags.location(html);
    DatasetSample sample = DatasetSample.of(dataset);
    Inspection figures = Inspection.of(sample);
    sample.lines(dataset.root(), figures).forEach(out::println);
    if (page != null) {
      HtmlReport report = new HtmlReport(dataset, sample);
      common.storage().write(page, file -> report.write(Locations.name(dataset.root()), file));
      out.println("Wrote " + page);
    }
    common.answer(figures);
    return Cli.DONE;
  }
}
