package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.flags.BeamFlags;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job needs on a Flink cluster, and would not get unasked. */
final class FlinkDefaults {
  static final String CONFIGURATION = "flinkConfDir";

  private static final String AUTO_PARALLELISM =
      "execution.batch.adaptive.auto-parallelism.enabled";
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final String RESTART_STRATEGY = "restart-strategy";
  private static final String RETRIES = "numberOfExecutionRetries";
  private static final String RETRY_DELAY = "executionRetryDelay";

  /**
   * A fixed delay counts each failed task, so one TaskManager's slots would use up all restarts.
   * This strategy counts the failures of one moment as one.
   */
  private static final String RESTARTS =
      """
      restart-strategy.type: exponential-delay
      restart-strategy.exponential-delay.initial-backoff: %s ms
      restart-strategy.exponential-delay.max-backoff: %s ms
      restart-strategy.exponential-delay.attempts-before-reset-backoff: 5
      restart-strategy.exponential-delay.reset-backoff-threshold: 15 min
      """;

  /** Long enough for the cluster to notice a lost TaskManager, and not deploy to it again. */
  private static final long RESTART_DELAY_MILLIS = 20_000;

  private FlinkDefaults() {}

  static Map<String, Object> of(BeamFlags flags, String master) {
    // Beam hands its retry flags to Flink only by the DataStream API.
    Map<String, Object> defaults = new HashMap<>(Map.of("useDataStreamForBatch", true));
    if (flags.get(RETRIES).isPresent()) {
      defaults.put(RETRY_DELAY, RESTART_DELAY_MILLIS);
    }
    if (flags.get("parallelism").isEmpty()) {
      int slots = slots(master);
      if (slots == 0) {
        throw new UsageException(
            "the Flink cluster at "
                + master
                + " has no slots yet, so its size is unknown; pass --parallelism with the slots"
                + " that it may start");
      }
      defaults.put("parallelism", slots);
    }
    return defaults;
  }

  /**
   * Returns a copy of the user's Flink configuration, if any, that restarts the job and keeps its
   * parallelism. Flink would size each step by the bytes that enter it, and a shard's plan is tiny.
   */
  static String configuration(BeamFlags flags) {
    Optional<Path> own =
        flags
            .get(CONFIGURATION)
            .or(() -> Optional.ofNullable(System.getenv("FLINK_CONF_DIR")))
            .stream()
            .flatMap(
                folder ->
                    Stream.of("flink-conf.yaml", "config.yaml").map(name -> Path.of(folder, name)))
            .filter(Files::exists)
            .findFirst();
    try {
      String text = own.isPresent() ? Files.readString(own.get()) : "";
      Path folder = Files.createTempDirectory("framemill-flink");
      Path copy = folder.resolve(own.map(Path::getFileName).orElse(Path.of("config.yaml")));
      folder.toFile().deleteOnExit();
      copy.toFile().deleteOnExit();
      Files.writeString(
          copy,
          text
              + "\n"
              + (sets(text, AUTO_PARALLELISM) ? "" : AUTO_PARALLELISM + ": false\n")
              + (sets(text, RESTART_STRATEGY) || flags.get(RETRIES).isPresent()
                  ? ""
                  : restarts(flags)));
      return folder.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean sets(String configuration, String key) {
    return configuration.lines().anyMatch(line -> line.startsWith(key));
  }

  private static String restarts(BeamFlags flags) {
    // Beam refuses a delay that is no number.
    long millis =
        flags
            .get(RETRY_DELAY)
            .filter(text -> text.matches("\\d{1,9}"))
            .map(Long::parseLong)
            .orElse(RESTART_DELAY_MILLIS);
    return RESTARTS.formatted(Math.max(1, millis), Math.max(1, 3 * millis));
  }

  private static int slots(String master) {
    try {
      URLConnection request =
          URI.create((master.contains("://") ? master : "http://" + master) + "/overview")
              .toURL()
              .openConnection();
      request.setConnectTimeout(TIMEOUT_MILLIS);
      request.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream overview = request.getInputStream()) {
        return Json.MAPPER.readTree(overview).path("slots-total").asInt();
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new JobException(
          "--flinkMaster: no Flink cluster answers at "
              + master
              + " ("
              + e.getMessage()
              + "); give its REST address as host:port",
          e);
    }
  }
}
