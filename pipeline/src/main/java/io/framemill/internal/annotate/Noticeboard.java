package io.framemill.internal.annotate;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * What the command and the workers of a run tell each other, as files in the dataset. A worker
 * leaves its trouble here and ends in order: if it threw, a cluster would repeat it for minutes,
 * and answers that other workers are waiting for would be lost.
 */
public record Noticeboard(Dataset dataset, String run) implements Serializable {
  private static final String PLAN = "plan";
  private static final String PROBLEM = "problem-";
  private static final String STOP = PROBLEM + "stop";

  record Plan(List<List<Backlog.Order>> batches) {}

  private String path(String name) {
    return dataset.path(Dataset.Folder.ATTEMPTS, run + "-" + name);
  }

  void post(List<List<Backlog.Order>> batches) throws IOException {
    post(PLAN, new Plan(batches));
  }

  void post(String name, Object notice) throws IOException {
    dataset.put(path(name), Json.bytes(notice), Draft.Mode.REPLACE);
  }

  <T> T read(String name, Class<T> type) throws IOException {
    return dataset.storage().read(dataset.storage().find(path(name)), type);
  }

  /** Returns the work, in batches for one thread each. */
  public List<List<Backlog.Order>> batches() throws IOException {
    return read(PLAN, Plan.class).batches;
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

  /** Fails a job that has met problems, and says in a sentence what becomes of its work. */
  static void requireNone(List<String> problems, String consequence) {
    if (!problems.isEmpty()) {
      throw new JobException(
          problems.get(0)
              + (problems.size() == 1 ? "" : " (and " + (problems.size() - 1) + " more)")
              + ". "
              + consequence);
    }
  }
}
