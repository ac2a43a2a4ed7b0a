package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.annotate.AnnotateJob;
import io.framemill.internal.annotate.Annotation;
import io.framemill.internal.annotate.CopySearch;
import io.framemill.internal.annotate.Duplicates;
import io.framemill.internal.annotate.Import;
import io.framemill.internal.annotate.ImportedTable;
import io.framemill.internal.annotate.OpenDataset;
import io.framemill.internal.beam.AnnotateShards;
import io.framemill.internal.beam.Cluster;
import io.framemill.internal.beam.FindCopies;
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
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PDone;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "annotate",
    headerHeading = "Example:%n  framemill annotate out --measure=motion%n%n",
    customSynopsis = "framemill annotate DATASET [FLAGS]",
    description =
        "Adds measures, captions, marks of copies or your own edits to a dataset's stored clips.",
    footer = "%nAny other flag goes to Beam, such as --runner=FlinkRunner.")
final class AnnotateCommand implements Cli.Action {
  @Mixin AnnotateFlags flags = new AnnotateFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    long start = System.nanoTime();
    BeamFlags beam = new BeamFlags(flags.common);
    Dataset dataset = flags.dataset();
    RunnerOptions.requireReachable(beam, "the dataset", dataset.root());
    Optional<Dataset> against = flags.against();
    against.ifPresent(other -> RunnerOptions.requireReachable(beam, "--against", other.root()));
    // Early, since this is what refuses a misspelt flag.
    Optional<Pipeline> cluster =
        beam.all().isEmpty()
            ? Optional.empty()
            : Optional.of(new Launch(beam).pipeline()).filter(Cluster::runs);
    try (Closeable lock = flags.dryRun ? () -> {} : dataset.lock();
        Progress progress = new Progress(err)) {
      Runner runner = new Runner(beam, cluster, progress);
      OpenDataset open = new OpenDataset(dataset, flags.overwrite);
      if (flags.from != null) {
        importFrom(Locations.absolute(flags.from), open, progress);
      } else if (flags.searches()) {
        search(open, against, runner);
      } else {
        make(open, runner);
      }
    }
    err.println(
        flags.dryRun
            ? "This was a dry run: nothing was written."
            : "Done in " + Words.duration((System.nanoTime() - start) / 1e9) + ".");
    return Cli.DONE;
  }

  /** Runs each of the command's jobs as a pipeline of its own. */
  private record Runner(BeamFlags beam, Optional<Pipeline> cluster, Progress progress) {
    int cores() {
      return cluster.map(Cluster::cores).orElse(Runtime.getRuntime().availableProcessors());
    }

    void annotate(AnnotateJob job) throws IOException {
      await(job.run(), new AnnotateShards(job));
    }

    void search(CopySearch search) throws IOException {
      await(search.board().run(), new FindCopies(search, cluster.isPresent()));
    }

    private void await(String run, PTransform<PBegin, PDone> steps) throws IOException {
      Launch launch = new Launch(beam);
      launch.pipeline().apply(steps);
      launch.await(run, progress);
    }
  }

  private void make(OpenDataset open, Runner runner) throws IOException {
    Annotation annotation =
        new Annotation(open, flags.wanted(), flags.options(), runner.cluster.isPresent());
    if (RunnerOptions.isInProcess(runner.beam)) {
      annotation.tryCaptioner();
    }
    annotation.plan(runner.progress);
    if (!flags.dryRun) {
      annotation.run(runner::annotate, runner.cores(), runner.progress);
    }
  }

  private void search(OpenDataset open, Optional<Dataset> against, Runner runner)
      throws IOException {
    Duplicates duplicates =
        new Duplicates(open, against, flags.rules(), flags.options(), runner.cluster.isPresent());
    duplicates.plan(runner.progress);
    if (!flags.dryRun) {
      duplicates.run(runner::annotate, runner::search, runner.cores(), runner.progress);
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
