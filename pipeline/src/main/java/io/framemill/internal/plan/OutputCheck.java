package io.framemill.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.archive.Archive;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.input.InputPart;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.request.VideoRequest;
import io.framemill.spi.Field;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Refuses an output that a job cannot safely add to. */
public final class OutputCheck {
  private OutputCheck() {}

  /** Makes the checks that need no reading of the videos, and returns the labels that it read. */
  public static LabelMap pass(JobSpec job, Consumer<String> notes) throws IOException {
    LabelMap labels = job.labels(notes);
    requireSameSettings(job, labels);
    requireConditionalWrites(job);
    if (job.overwrite()) {
      refuseToDisplaceImports(job);
    }
    if (removesRows(job)) {
      refuseOwnFile(job, job.input().input());
      for (InputPart part : InputPart.of(job.input())) {
        refuseOwnFile(job, part.file().location());
      }
    }
    return labels;
  }

  static void requireSameSettings(JobSpec job, LabelMap labels) throws IOException {
    if (job.overwrite()) {
      return;
    }
    Dataset dataset = job.dataset();
    Optional<Descriptor> existing = dataset.descriptor();
    if (existing.isEmpty() && dataset.id().isPresent()) {
      throw new UsageException(
          "--output: "
              + dataset.root()
              + " has the remains of a dataset, but no dataset.json; pass --overwrite, or choose"
              + " another folder");
    }
    Optional<String> difference =
        existing.flatMap(descriptor -> descriptor.difference(job.describe(), labels.numbers()));
    if (difference.isPresent()) {
      throw new UsageException(
          dataset.root()
              + " was made with other settings: "
              + difference.get()
              + ". Choose another --output, or pass --overwrite");
    }
  }

  /**
   * A value in the rows takes the place of an added column, and nothing makes an imported one
   * again.
   */
  private static void refuseToDisplaceImports(JobSpec job) throws IOException {
    Set<String> inRows =
        job.settings().schema().fields().stream().map(Field::name).collect(toSet());
    for (AddedColumn column :
        inRows.isEmpty() ? List.<AddedColumn>of() : AddedColumn.of(job.dataset())) {
      if (column.info().isImported() && inRows.contains(column.name())) {
        throw new UsageException(
            "--measure gives %s, which would replace the values that you imported under that name; move %s away first"
                .formatted(column.name(), column.folder()));
      }
    }
  }

  /** Of two runs, and of two attempts at a step, the first to write a file has to win. */
  private static void requireConditionalWrites(JobSpec job) throws IOException {
    Dataset dataset = job.dataset();
    if (!job.dryRun() && !dataset.storage().keepsExisting(dataset.path(Dataset.Folder.SCRATCH))) {
      throw new UsageException(
          "--output: the server of "
              + dataset.root()
              + " ignores conditional writes, so two runs or two attempts could double rows;"
              + " upgrade the server, or write to a disk and copy the dataset there");
    }
  }

  /** Refuses a row that is read from a shard which the job may remove. */
  static void refuseOwnFiles(JobSpec job, VideoRequest row) throws IOException {
    if (!removesRows(job)) {
      return;
    }
    // A video that was found in an archive lies in one of the input's own files, which have passed.
    for (String location : row.locationsToLookUp()) {
      Optional<String> container = Archive.containerOf(location);
      if (container.isPresent()) {
        refuseOwnFile(job, container.get());
      }
    }
  }

  private static boolean removesRows(JobSpec job) {
    return job.overwrite() || job.editsShards();
  }

  private static void refuseOwnFile(JobSpec job, String location) throws IOException {
    String file = Archive.containerOf(location).orElse(location);
    if (job.dataset().owns(file)) {
      throw new UsageException(
          "--input: "
              + file
              + " belongs to the dataset in "
              + job.dataset().root()
              + ", so this run could remove its own input; choose another --output");
    }
  }
}
