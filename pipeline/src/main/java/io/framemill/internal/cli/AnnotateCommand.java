package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.annotate.Annotation;
import io.framemill.internal.annotate.Import;
import io.framemill.internal.annotate.ImportedTable;
import io.framemill.internal.annotate.OpenDataset;
import io.framemill.internal.beam.AnnotateShards;
import io.framemill.internal.beam.Cluster;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.flags.AnnotateFlags;
import io.framemill.internal.flags.BeamFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "annotate",
    headerHeading = "Example:%n  framemill annotate out --measure=motion%n%n",
    customSynopsis = "framemill annotate DATASET [FLAGS]",
    description = "Adds measures, captions or your own edits to a dataset's stored clips.",
    footer = "%nAny other flag goes to Beam, such as --runner=FlinkRunner.")
final class AnnotateCommand implements Cli.Action {
  @Mixin AnnotateFlags flags = new AnnotateFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    long start = System.nanoTime();
    BeamFlags beam = new BeamFlags(flags.common);
    Dataset dataset = flags.dataset();
    RunnerOptions.requireReachable(beam, "the dataset", dataset.root());
    // Early, since this is what refuses a misspelt flag.
    Optional<Launch> checked =
        beam.all().isEmpty() ? Optional.empty() : Optional.of(new Launch(beam));
    try (Closeable lock = flags.dryRun ? () -> {} : dataset.lock();
        Progress progress = new Progress(err)) {
      OpenDataset open = new OpenDataset(dataset, flags.overwrite);
      if (flags.from == null) {
        make(open, beam, checked, progress);
      } else {
        importFrom(Locations.absolute(flags.from), open, progress);
      }
    }
    err.println(
        flags.dryRun
            ? "This was a dry run: nothing was written."
            : "Done in " + Words.duration((System.nanoTime() - start) / 1e9) + ".");
    return Cli.DONE;
  }

  private void make(OpenDataset open, BeamFlags beam, Optional<Launch> checked, Progress progress)
      throws IOException {
    Optional<Pipeline> cluster = checked.map(Launch::pipeline).filter(Cluster::runs);
    Annotation annotation =
        new Annotation(open, flags.wanted(), flags.options(), cluster.isPresent());
    if (RunnerOptions.isInProcess(beam)) {
      annotation.tryCaptioner();
    }
    annotation.plan(progress);
    if (!flags.dryRun) {
      annotation.run(
          job -> {
            Launch launch = checked.orElseGet(() -> new Launch(beam));
            launch.pipeline().apply(new AnnotateShards(job));
            launch.await(job.run(), progress);
          },
          cluster.map(Cluster::cores).orElse(Runtime.getRuntime().availableProcessors()),
          progress);
    }
  }

  private void importFrom(String location, OpenDataset open, Progress progress) throws IOException {
    Storage storage = flags.common.storage();
    Optional<FileInfo> table = storage.stat(location).filter(found -> !found.folder());
    if (table.isPresent()) {
      new Import(
              open,
              ImportedTable.read(
                  open, table.get(), Flags.charset(flags.charset), flags.columns(), progress::note))
          .run(flags.dryRun, progress::note);
      return;
    }
    if (Locations.isHttp(location) || storage.list(location).isEmpty()) {
      throw new UsageException(
          "--from: there is no table or exported clip at " + Locations.scrub(location));
    }
    if (flags.overwrite || !flags.columns().isEmpty()) {
      throw new UsageException(
          "--from: a folder's edits are added to those that the dataset has; leave --overwrite and"
              + " --columns out");
    }
    Import.ofExport(open, location, flags.dryRun, progress::note);
  }
}
