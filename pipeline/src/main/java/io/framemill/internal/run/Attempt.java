package io.framemill.internal.run;

import io.framemill.internal.Sink;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.work.Supervisor;
import java.io.IOException;

/**
 * One try at a unit of work, on a runner that retries. A mark that it finds in place was left by a
 * try that died, perhaps of a video and perhaps with its machine, so this try reads in child
 * processes. Other work follows only once children have crashed in two units: more such videos are
 * then likely, and each would cost the runner a restart.
 */
public final class Attempt {
  private static final String FIRST_CRASH = "crashed";
  private static final String ALARM = "isolate";

  private Attempt() {}

  /** Does the work under a supervisor. If it throws, its mark stays, as if it had died. */
  public static void run(JobSpec job, String unit, Sink<Supervisor> work) throws IOException {
    if (job.isolate() || !job.mayRetry() || job.dryRun()) {
      try (Supervisor supervisor = new Supervisor(job.isolate())) {
        work.accept(supervisor);
      }
      return;
    }
    Storage storage = job.dataset().storage();
    boolean diedBefore = !mark(job, unit);
    try (Supervisor supervisor =
        new Supervisor(diedBefore || storage.stat(path(job, ALARM)).isPresent())) {
      work.accept(supervisor);
      if (supervisor.sawCrash() && !mark(job, FIRST_CRASH)) {
        mark(job, ALARM);
      }
    }
    storage.delete(path(job, unit));
  }

  /** Returns false if the mark was there already. */
  private static boolean mark(JobSpec job, String name) throws IOException {
    return job.dataset().put(path(job, name), new byte[0], Draft.Mode.KEEP_EXISTING);
  }

  private static String path(JobSpec job, String name) {
    return job.dataset().path(Dataset.Folder.ATTEMPTS, job.run() + "-" + name);
  }
}
