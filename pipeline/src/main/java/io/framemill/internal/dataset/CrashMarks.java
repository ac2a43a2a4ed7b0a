package io.framemill.internal.dataset;

import io.framemill.internal.storage.Draft;
import java.io.IOException;

/**
 * Remembers which work of a run has died, on a runner that retries. A mark that a try finds in
 * place was left by one that died, perhaps of a video and perhaps with its machine, so this try
 * reads in a child process. Other work follows only once children have crashed in two units: more
 * such videos are then likely, and each would cost the runner a restart.
 */
public record CrashMarks(Dataset dataset, String run) {
  private static final String FIRST_CRASH = "crashed";
  private static final String ALARM = "isolate";

  /** Marks a unit of work as begun, and returns whether it has to be isolated. */
  public boolean begin(String unit) throws IOException {
    return !mark(unit) || dataset.storage().stat(path(ALARM)).isPresent();
  }

  /** Takes the mark away from work that came to its end. */
  public void end(String unit, boolean sawCrash) throws IOException {
    if (sawCrash && !mark(FIRST_CRASH)) {
      mark(ALARM);
    }
    dataset.storage().delete(path(unit));
  }

  /** Returns false if the mark was there already. */
  private boolean mark(String name) throws IOException {
    return dataset.put(path(name), new byte[0], Draft.Mode.KEEP_EXISTING);
  }

  private String path(String name) {
    return dataset.path(Dataset.Folder.ATTEMPTS, run + "-" + name);
  }
}
