package io.framemill.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkDefaultsTest {
  @TempDir Path folder;

  private String configuration(String own, String... flags) throws IOException {
    Files.writeString(folder.resolve("config.yaml"), own);
    List<String> words =
        Stream.concat(Stream.of("--flinkConfDir=" + folder), Stream.of(flags)).toList();
    return Files.readString(
        Path.of(
            FlinkDefaults.configuration(Flags.parse(new RunFlags(), words).beam()), "config.yaml"));
  }

  @Test
  void restartsWaitExponentiallyUnlessTheUserChoseOtherwise() throws IOException {
    assertThat(configuration("# restart-strategy.type: none"))
        .contains("type: exponential-delay", "initial-backoff: 20000 ms");
    assertThat(configuration("", "--executionRetryDelay=90000"))
        .contains("initial-backoff: 90000 ms", "max-backoff: 270000 ms");
    assertThat(configuration("restart-strategy:\n  type: none")).doesNotContain("exponential");
    assertThat(configuration("", "--numberOfExecutionRetries=9")).doesNotContain("exponential");
  }

  @Test
  void aClusterWithoutSlotsNeedsAParallelism() throws IOException {
    AtomicInteger slots = new AtomicInteger();
    HttpServer cluster =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    cluster.createContext(
        "/overview",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Json.bytes(Map.of("slots-total", slots.get())));
          }
        });
    cluster.start();
    try {
      String master = "127.0.0.1:" + cluster.getAddress().getPort();
      assertThatThrownBy(
              () -> FlinkDefaults.of(Flags.parse(new RunFlags(), List.of()).beam(), master))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("--parallelism");
      assertThat(
              FlinkDefaults.of(
                  Flags.parse(new RunFlags(), List.of("--parallelism=8")).beam(), master))
          .doesNotContainKey("parallelism");
      slots.set(6);
      assertThat(FlinkDefaults.of(Flags.parse(new RunFlags(), List.of()).beam(), master))
          .containsEntry("parallelism", 6);
    } finally {
      cluster.stop(0);
    }
  }
}
