package io.framemill.internal.plan;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.RowList;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.Tables;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps a dataset's {@link RowList}s in step with its manifests. */
final class RowLists {
  private final JobSpec job;
  private final RunSetup setup;
  private final String input;
  private final String name;

  /** The hashes of the videos' ids and of the members, if other lists are to be judged by them. */
  private final Set<Long> listed = new HashSet<>();

  private String root = "";
  private long digest;
  private boolean isPartial;

  private RowLists(JobSpec job, RunSetup setup) {
    this.job = job;
    this.setup = setup;
    input = Locations.scrub(job.input().input());
    name = RowList.name(job.input().idPrefix(), input, job.input().jq());
    isPartial = job.input().mayStopEarly();
  }

  /** Lists the rows of a run's manifest, unless its videos tell all. */
  static void update(JobSpec job, RunSetup setup, Reporter reporter) throws IOException {
    new RowLists(job, setup).update(reporter);
  }

  private void update(Reporter reporter) throws IOException {
    String start = RowList.startOfNames(job.input().idPrefix());
    List<RowList> earlier =
        RowList.of(job.dataset()).stream()
            .filter(list -> list.file().name().startsWith(start))
            .toList();
    List<RowList> others =
        earlier.stream().filter(list -> !list.file().name().equals(name)).toList();
    Optional<RowList> own =
        earlier.stream().filter(list -> list.file().name().equals(name)).findAny();
    boolean isCurrent =
        own.isPresent() && own.get().read(line -> {}).digest() == setup.listDigest();
    boolean isWanted = setup.needsRowList() || (!earlier.isEmpty() && Tables.isManifestName(input));
    if (isWanted && (!isCurrent || !others.isEmpty())) {
      try (Draft draft =
          job.dataset().draft(job.dataset().path(Dataset.Folder.ROWS, name), Draft.Mode.REPLACE)) {
        write(draft.stream(), !others.isEmpty());
        if (own.isEmpty() || !(isCurrent || isPartial)) {
          job.turns().requireOwn();
          draft.publish();
        }
      }
    }
    for (RowList other : isPartial ? List.<RowList>of() : others) {
      removeIfSucceeded(other, reporter);
    }
  }

  private void write(OutputStream out, boolean noteVideos) throws IOException {
    Json.writeLine(out, new RowList.Origin(input, setup.listDigest()));
    Inputs.read(
        job.input(),
        job.labels(note -> {}),
        note -> {},
        request -> isPartial |= request.hidesInput(),
        row -> {
          digest += row.digest();
          Json.writeLine(
              out,
              new RowList.Line(
                  row.root().equals(root) ? null : Locations.scrub(row.root()),
                  row.videos(),
                  row.cells()));
          root = row.root();
          for (ListedRow.Member video : noteVideos ? row.videos() : List.<ListedRow.Member>of()) {
            listed.addAll(List.of(Hashes.of(video.id()), Hashes.of(video)));
          }
        });
    if (digest != setup.listDigest()) {
      throw new JobException(
          input + " changed or could not be read while the job started; run it again");
    }
  }

  /**
   * Another manifest's rows stay as long as its videos keep their text. They go if this one has
   * them all, as it does after a move, or if this run replaces that text or prunes those videos.
   */
  private void removeIfSucceeded(RowList other, Reporter reporter) throws IOException {
    List<ListedRow.Member> videos = new ArrayList<>();
    RowList.Origin origin = other.read(line -> videos.addAll(line.videos()));
    if (job.prune()
        || videos.stream().allMatch(video -> listed.contains(Hashes.of(video)))
        || (job.refresh()
            && videos.stream().anyMatch(video -> listed.contains(Hashes.of(video.id()))))) {
      job.turns().requireOwn();
      job.dataset().storage().delete(other.file().location());
      reporter.note("The rows of this input take the place of those of " + origin.input());
    }
  }
}
