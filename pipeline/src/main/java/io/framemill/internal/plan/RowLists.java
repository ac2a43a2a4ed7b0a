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
import java.util.Set;

/** Keeps a dataset's {@link RowList}s in step with its manifests. */
final class RowLists {
  private final JobSpec job;
  private final PlanTotals plan;
  private final String input;

  /** What the names of this manifest's lists start with. */
  private final String ownStart;

  /** The hashes of the videos' ids and of the members, if other lists are to be judged by them. */
  private final Set<Long> listed = new HashSet<>();

  private String root = "";
  private long digest;
  private boolean isPartial;

  private RowLists(JobSpec job, PlanTotals plan) {
    this.job = job;
    this.plan = plan;
    input = Locations.scrub(job.input().input());
    ownStart = RowList.startOfNames(job.input().idPrefix(), input, job.input().jq());
    isPartial = job.input().mayStopEarly();
  }

  /** Lists the rows of a run's manifest, unless its videos tell all. */
  static void update(JobSpec job, PlanTotals plan, Reporter reporter) throws IOException {
    new RowLists(job, plan).update(reporter);
  }

  private void update(Reporter reporter) throws IOException {
    String name = RowList.name(ownStart, plan.setup().listDigest());
    String start = RowList.startOfNames(job.input().idPrefix());
    List<RowList> others = new ArrayList<>(RowList.of(job.dataset()));
    boolean isThere = others.removeIf(list -> list.file().name().equals(name));
    others.removeIf(list -> !list.file().name().startsWith(start));
    if (others.isEmpty() ? plan.setup().needsRowList() && !isThere : Tables.isManifestName(input)) {
      if (isThere) {
        // The other lists are still to be judged by its videos.
        write(OutputStream.nullOutputStream(), true);
      } else {
        Draft.fill(
            job.dataset().draft(job.dataset().path(Dataset.Folder.ROWS, name), Draft.Mode.REPLACE),
            out -> {
              write(out, !others.isEmpty());
              job.turns().requireOwn();
            });
      }
    }
    for (RowList other : isPartial ? List.<RowList>of() : others) {
      removeIfSucceeded(other, reporter);
    }
  }

  private void write(OutputStream out, boolean noteVideos) throws IOException {
    Json.writeLine(out, new RowList.Origin(input));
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
    if (digest != plan.setup().listDigest()) {
      throw new JobException(
          input + " changed or could not be read while the job started; run it again");
    }
  }

  /**
   * A list stays while videos keep the text that it gave them. It goes if the new one has all its
   * rows, as after a move, or if this run replaces that text or prunes those videos.
   */
  private void removeIfSucceeded(RowList other, Reporter reporter) throws IOException {
    List<ListedRow.Member> videos = new ArrayList<>();
    RowList.Origin origin = other.read(line -> videos.addAll(line.videos()));
    boolean isOwn = other.file().name().startsWith(ownStart);
    boolean leavesStale = plan.stale() > 0 && !job.refresh();
    if (videos.stream().allMatch(video -> listed.contains(Hashes.of(video)))
        || (!leavesStale && (isOwn || job.prune()))
        || (job.refresh()
            && videos.stream().anyMatch(video -> listed.contains(Hashes.of(video.id()))))) {
      job.turns().requireOwn();
      job.dataset().storage().delete(other.file().location());
      if (!isOwn) {
        reporter.note("The rows of this input take the place of those of " + origin.input());
      }
    }
  }
}
