package io.framemill.internal.annotate;

import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What the command and the workers of a run tell each other, as files in the dataset. A worker
 * leaves its trouble here and ends in order: if it threw, a cluster would repeat it for minutes,
 * and answers that other workers are waiting for would be lost.
 */
public record Noticeboard(Dataset dataset, String run) {
  private static final String PLAN = "plan";
  private static final String PROBLEM = "problem-";
  private static final String STOP = PROBLEM + "stop";

  record Plan(List<List<Backlog.Order>> batches) {}

  private String path(String name) {
    return dataset.path(Dataset.Folder.ATTEMPTS, run + "-" + name);
  }

  void post(List<List<Backlog.Order>> batches) throws IOException {
    dataset.put(path(PLAN), Json.bytes(new Plan(batches)), Draft.Mode.REPLACE);
  }

  /** Returns the work, in batches for one thread each. */
  public List<List<Backlog.Order>> batches() throws IOException {
    return dataset.storage().read(dataset.storage().find(path(PLAN)), Plan.class).batches;
  }

  /** Fails the run at its end. The other work goes on. */
  void problem(String message) throws IOException {
    tell(PROBLEM + Hashes.hex(message), message);
  }

  /** Fails the run, and has all workers start on no more clips. */
  void stop(String message) throws IOException {
    tell(STOP, message);
  }

  private void tell(String name, String message) throws IOException {
    dataset.put(
        path(name), Json.bytes(Secrets.removeFromMessage(message)), Draft.Mode.KEEP_EXISTING);
  }

  boolean isStopped() throws IOException {
    return dataset.storage().stat(path(STOP)).isPresent();
  }

  /** Returns what went wrong, and takes all notices down. */
  List<String> clear() throws IOException {
    List<String> problems = new ArrayList<>();
    for (FileInfo notice : dataset.list(Dataset.Folder.ATTEMPTS)) {
      if (notice.name().startsWith(run + "-" + PROBLEM)) {
        problems.add(dataset.storage().read(notice, String.class));
      }
    }
    dataset.remove(Dataset.Folder.ATTEMPTS, name -> true);
    return problems;
  }
}
