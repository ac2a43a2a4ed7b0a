package io.framemill.internal.plan;

import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.RowList;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.Tables;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Keeps a dataset's {@link RowList}s in step with its manifests. */
final class RowLists {
  private RowLists() {}

  /**
   * Lists the rows of a run's manifest, unless its videos tell all. It takes the place of any other
   * manifest that it shares a video with, since that is its earlier version or was moved.
   */
  static void update(JobSpec job, RunSetup setup, Reporter reporter) throws IOException {
    InputSpec input = job.input();
    RowList.Origin origin =
        new RowList.Origin(Locations.scrub(input.input()), Locations.scrub(input.root()));
    String name = RowList.name(input.idPrefix(), origin);
    List<RowList> earlier =
        RowList.of(job.dataset()).stream()
            .filter(list -> list.file().name().startsWith(RowList.startOfNames(input.idPrefix())))
            .toList();
    List<RowList> others =
        earlier.stream().filter(list -> !list.file().name().equals(name)).toList();
    Set<Long> videos = new HashSet<>();
    if (setup.needsRowList() || (!earlier.isEmpty() && Tables.isManifestName(input.input()))) {
      write(
          job,
          name,
          origin,
          row -> {
            if (!others.isEmpty()) {
              row.videos().forEach(video -> videos.add(Hashes.of(video.id())));
            }
          });
    }
    for (RowList other : others) {
      AtomicBoolean gives = new AtomicBoolean(job.prune());
      RowList.Origin old =
          other.read(
              (row, any) ->
                  gives.compareAndSet(
                      false,
                      row.videos().stream()
                          .anyMatch(video -> videos.contains(Hashes.of(video.id())))));
      if (gives.get()) {
        job.turns().requireOwn();
        job.dataset().storage().delete(other.file().location());
        reporter.note("The rows of this input take the place of those of " + old.input());
      }
    }
  }

  private static void write(JobSpec job, String name, RowList.Origin origin, Sink<ListedRow> seen)
      throws IOException {
    Dataset dataset = job.dataset();
    String location = dataset.path(Dataset.Folder.ROWS, name);
    try (Draft draft = dataset.draft(location, Draft.Mode.REPLACE)) {
      CheckedOutputStream out = new CheckedOutputStream(draft.stream(), new CRC32C());
      Json.writeLine(out, origin);
      Inputs.read(
          job.input(),
          job.labels(note -> {}),
          note -> {},
          request -> {},
          row -> {
            seen.accept(row);
            Json.writeLine(out, row);
          });
      Optional<FileInfo> old = dataset.storage().stat(location);
      if (old.isEmpty() || !dataset.checksum(old.get()).equals(Hashes.spell(out.getChecksum()))) {
        job.turns().requireOwn();
        draft.publish();
      }
    }
  }
}
