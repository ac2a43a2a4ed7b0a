package io.framemill.internal.beam;

import io.framemill.internal.Reporter;
import io.framemill.internal.Secrets;
import io.framemill.internal.plan.JobSpec;
import io.framemill.spi.Reason;
import java.io.Closeable;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.metrics.Metrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts into Beam's metrics, and tells the command line too if the job runs in its process. */
public record BeamReporter(Optional<Reporter> listener) implements Reporter {
  private static final String NAMESPACE = "framemill";
  private static final Logger LOG = LoggerFactory.getLogger("io.framemill.Framemill");
  private static final Map<String, Reporter> LISTENERS_BY_RUN = new ConcurrentHashMap<>();

  public static Reporter of(JobSpec job) {
    return of(job.run());
  }

  public static Reporter of(String run) {
    return new BeamReporter(Optional.ofNullable(LISTENERS_BY_RUN.get(run)));
  }

  /** Registers a listener until the result is closed. */
  public static Closeable listen(String run, Reporter listener) {
    LISTENERS_BY_RUN.put(run, listener);
    return () -> LISTENERS_BY_RUN.remove(run);
  }

  @Override
  public void count(Count what, long amount) {
    Metrics.counter(NAMESPACE, what.name().toLowerCase(Locale.ROOT)).inc(amount);
    listener.ifPresent(local -> local.count(what, amount));
  }

  @Override
  public void failure(Reason reason) {
    Metrics.counter(NAMESPACE, "failed_" + reason.name().toLowerCase(Locale.ROOT)).inc();
    listener.ifPresent(local -> local.failure(reason));
  }

  @Override
  public void decodedBy(String decoder) {
    Metrics.counter(NAMESPACE, "decoded_by_" + decoder.replace('-', '_')).inc();
  }

  @Override
  public void note(String text) {
    String shown = Secrets.removeFromMessage(text);
    listener.ifPresentOrElse(local -> local.note(shown), () -> LOG.info(shown));
  }
}
