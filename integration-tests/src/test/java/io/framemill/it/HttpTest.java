package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.framemill.Main;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.migration.OlderOutcomes;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import io.framemill.internal.video.Fingerprint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP as servers really speak it. */
class HttpTest {
  @TempDir Path folder;
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String url = "http://127.0.0.1:" + server.getAddress().getPort();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final byte[] file = new byte[500_000];
  private final byte[] video = Files.readAllBytes(Run.VIDEOS.resolve("sound/h264.mp4"));

  HttpTest() throws IOException {
    new Random(1).nextBytes(file);
  }

  private void serve(HttpHandler handler) {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().toString());
            exchange.getResponseHeaders().set("ETag", "1");
            handler.handle(exchange);
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static void whole(HttpExchange exchange, byte[] bytes) throws IOException {
    exchange.sendResponseHeaders(200, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private static void range(HttpExchange exchange, byte[] bytes, int longest) throws IOException {
    String[] ends = exchange.getRequestHeaders().getFirst("Range").split("[=-]");
    int first = Integer.parseInt(ends[1]);
    int length = Math.min(longest, Math.min(bytes.length, Integer.parseInt(ends[2]) + 1) - first);
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes " + first + "-" + (first + length - 1) + "/" + bytes.length);
    exchange.sendResponseHeaders(206, length);
    exchange.getResponseBody().write(bytes, first, length);
  }

  private static void refuse(HttpExchange exchange, int status, String header, String value)
      throws IOException {
    exchange.getResponseHeaders().set(header, value);
    exchange.sendResponseHeaders(status, -1);
  }

  private byte[] fetch(String path) throws IOException {
    try (var in = Storage.DEFAULT.read(Storage.DEFAULT.find(url + path))) {
      return in.readAllBytes();
    }
  }

  @Test
  void namesAreEscapedAndSignaturesKept() throws IOException {
    serve(exchange -> range(exchange, file, file.length));
    assertThat(fetch("/Title [id] 100% é%2B.mp4?sig=a%2Fb%3D&x=1+2")).isEqualTo(file);
    assertThat(asked).containsOnly("/Title%20%5Bid%5D%20100%25%20%C3%A9%2B.mp4?sig=a%2Fb%3D&x=1+2");
  }

  @Test
  void extensionsAreTriedWhereAServerForbidsWhatItLacks() throws IOException {
    serve(
        exchange -> {
          if (exchange.getRequestURI().toString().equals("/a.mkv?sig=1")) {
            range(exchange, video, video.length);
          } else {
            exchange.sendResponseHeaders(403, -1);
          }
        });
    Path out = folder.resolve("out");
    Path videos = Written.manifest(folder, url + "/a?sig=1", url + "/b");
    Run.job(videos, out, Run.SMALL, "--videoExtensions=mp4,mkv", Run.MAY_FAIL).expect(0);
    assertThat(Written.at(out).statuses())
        .isEqualTo(Map.of(url + "/a", "ok", url + "/b", "failed io"));
  }

  @Test
  void rangesMayBeShorterThanAsked() throws IOException {
    serve(exchange -> range(exchange, file, 30_000));
    assertThat(fetch("/a")).isEqualTo(file);
  }

  @Test
  void theWholeFileMayFollowARangeAndIsThenFetchedOnce() throws IOException {
    serve(
        exchange -> {
          if (asked.size() <= 2) {
            range(exchange, file, file.length);
          } else {
            exchange.getResponseHeaders().set("ETag", "W/1");
            whole(exchange, file);
          }
        });
    assertThat(fetch("/a")).isEqualTo(file);
    assertThat(asked).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWholeFileOfAnotherVersionIsRefused(boolean sameTag) {
    serve(
        exchange -> {
          if (asked.size() <= 2) {
            range(exchange, file, file.length);
          } else {
            exchange.getResponseHeaders().set("ETag", sameTag ? "1" : "2");
            whole(exchange, new byte[file.length + (sameTag ? 1 : 0)]);
          }
        });
    assertThatThrownBy(() -> fetch("/a")).hasMessageContaining("changed while it was being read");
  }

  @Test
  void aFileThatIsMadeOnDemandMayHaveANewTagEachTime() throws IOException {
    serve(
        exchange -> {
          exchange.getResponseHeaders().set("ETag", String.valueOf(asked.size()));
          whole(exchange, file);
        });
    assertThat(fetch("/a")).isEqualTo(file);
  }

  @Test
  void aServerThatGivesRangesNowAndThenChangesNoFingerprint() throws IOException {
    serve(
        exchange -> {
          if (asked.size() % 3 == 0) {
            range(exchange, video, video.length);
          } else {
            whole(exchange, video);
          }
        });
    for (int run = 0; run < 3; run++) {
      Run.job(Written.manifest(folder, url + "/a.mp4"), folder.resolve("out"), Run.SMALL)
          .expect(0, "1 ok");
    }
  }

  @Test
  void formatOnesFingerprintForAServerWithoutRangesStillCounts() throws Exception {
    serve(exchange -> whole(exchange, video));
    try (ClipReader reader =
        new ClipReader(Flags.parse(new VideoFlags(), List.of(Run.SMALL)).settings(), false)) {
      VideoRequest request = VideoRequest.single(url + "/a.mp4", null);
      JobSpec job = Run.spec("--input=.", "--dryRun", Run.SMALL);
      Outcome stored =
          new Outcome.Fresh(Sighting.of("run", request, Fingerprint.parse("67cdedec4aa046db")));
      Fingerprint upgraded =
          new OlderOutcomes(job.dataset(), job.input(), false, reader)
              .upgrade(request, List.of(stored))
              .get(0)
              .fingerprint();
      assertThat(reader.fingerprint(request, upgraded, false)).isEqualTo(upgraded);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--fuse=false", "--isolate"})
  void aServerWithoutRangesIsAskedOnceToPlanAFilesRowsAndOnceToDecodeThem(String flag)
      throws IOException {
    serve(exchange -> whole(exchange, video));
    Object[] rows =
        IntStream.range(0, 20)
            .mapToObj(n -> "{'video':'%s/%s.mp4','start':0.%s}".formatted(url, n % 2, n / 2))
            .toArray();
    Run.job(Written.manifest(folder, rows), folder.resolve("out"), Run.SMALL, flag)
        .expect(0, "20 ok");
    assertThat(asked).containsExactlyInAnyOrder("/0.mp4", "/0.mp4", "/1.mp4", "/1.mp4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../b/real 1.mp4", "?real", "/real"})
  void redirectsMayBeRelative(String target) throws IOException {
    serve(
        exchange -> {
          if (exchange.getRequestURI().toString().contains("real")) {
            range(exchange, file, file.length);
          } else {
            refuse(exchange, 302, "Location", target);
          }
        });
    assertThat(fetch("/a/link")).isEqualTo(file);
  }

  @Test
  void aRedirectLeadsToNoLocalFile() {
    serve(
        exchange ->
            refuse(exchange, 302, "Location", Run.SAMPLES.resolve("zoom.mp4").toUri().toString()));
    assertThatThrownBy(() -> fetch("/a")).hasMessageContaining("answered 302");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileMayBeStoredCompressed(boolean hasRanges) throws IOException {
    byte[] zipped = FakeStorage.gzip(file);
    serve(
        exchange -> {
          exchange.getResponseHeaders().set("Content-Encoding", "gzip");
          if (hasRanges && exchange.getRequestHeaders().containsKey("Range")) {
            range(exchange, zipped, zipped.length);
          } else {
            whole(exchange, zipped);
          }
        });
    assertThat(fetch("/a")).isEqualTo(file);
  }

  /** The tests' switch makes a second of waiting 4 ms long. */
  @ParameterizedTest
  @CsvSource({"429, 20, 80", "503, 20, 80", "429, date, 60", "429, soon, 0"})
  void throttlingIsWaitedOutForLongerThanOtherFaults(
      int status, String retryAfter, long leastMillis) throws IOException {
    serve(
        exchange -> {
          if (asked.size() > 8) {
            range(exchange, file, 1);
          } else {
            String date =
                RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(21));
            refuse(exchange, status, "Retry-After", retryAfter.equals("date") ? date : retryAfter);
          }
        });
    List<Long> waits = new ArrayList<>();
    Traffic traffic =
        new Traffic() {
          @Override
          public void throttled(Duration wait) {
            waits.add(wait.toMillis());
          }
        };
    assertThat(Storage.DEFAULT.find(url + "/a", traffic).size()).isEqualTo(file.length);
    assertThat(waits).hasSize(8).allMatch(wait -> wait >= leastMillis);
  }

  @Test
  void aWaitBeyondTheBudgetIsNotBegun() {
    serve(exchange -> refuse(exchange, 429, "Retry-After", "3600"));
    assertThatThrownBy(() -> fetch("/a")).hasMessageContainingAll(url + "/a", "answered 429");
    assertThat(asked).hasSize(1);
  }

  @Test
  void theEnvironmentsProxyIsUsedWithItsPassword() throws Exception {
    serve(
        exchange -> {
          if ("Basic bWU6cHc="
              .equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"))) {
            range(exchange, video, video.length);
          } else {
            refuse(exchange, 407, "Proxy-Authenticate", "Basic realm=\"proxy\"");
          }
        });
    String closed = "http://127.0.0.1:" + Run.freePort() + "/a.mp4";
    ProcessBuilder probe = Run.java(Main.class.getName(), "probe", closed);
    probe.environment().putAll(Map.of("http_proxy", url.replace("//", "//me:pw@"), "no_proxy", ""));
    Run.process(probe).expect(0, "48, of which");
    assertThat(asked).containsOnly(closed);
  }

  @Test
  void aHostMayHaveAnUnderscore() throws Exception {
    serve(exchange -> range(exchange, video, video.length));
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 my_bucket.test\n");
    Run.process(
            Run.java(
                "-Djdk.net.hosts.file=" + hosts,
                Main.class.getName(),
                "probe",
                url.replace("127.0.0.1", "my_bucket.test") + "/a.mp4"))
        .expect(0, "48, of which");
  }

  @Test
  void aFileThatChangesWhileItIsOpenedCostsOneRow() throws IOException {
    serve(
        exchange -> {
          exchange.getResponseHeaders().set("ETag", asked.size() == 1 ? "old" : "new");
          range(exchange, video, video.length);
        });
    Object[] rows =
        IntStream.range(0, 10)
            .mapToObj(n -> "{'video':'%s/a.mp4','start':0.%s}".formatted(url, n))
            .toArray();
    Run.job(Written.manifest(folder, rows), folder.resolve("out"), Run.SMALL)
        .expect(0, "9 ok, 1 failed", "changed while it was being read");
  }

  @Test
  void aTokenGoesToItsOwnServerAloneAndARefusalIsQuotedWithoutIt() throws Exception {
    List<String> strangers = new CopyOnWriteArrayList<>();
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          try (exchange) {
            strangers.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            range(exchange, video, video.length);
          }
        });
    other.start();
    serve(
        exchange -> {
          String given = exchange.getRequestHeaders().getFirst("Authorization");
          if ("Bearer HUSH".equals(given) && exchange.getRequestURI().getPath().equals("/a.mp4")) {
            refuse(
                exchange,
                302,
                "Location",
                "http://127.0.0.1:" + other.getAddress().getPort() + "/a.mp4");
          } else {
            byte[] reason = ("accept the terms first, " + given).getBytes(UTF_8);
            exchange.sendResponseHeaders(401, reason.length);
            exchange.getResponseBody().write(reason);
          }
        });
    try {
      Path out = folder.resolve("out");
      ProcessBuilder job =
          Run.command(
              "run",
              "--input=" + Written.manifest(folder, url + "/a.mp4", url + "/b.mp4"),
              "--output=" + out,
              Run.SMALL,
              Run.MAY_FAIL);
      job.environment().put("FRAMEMILL_HTTP_TOKENS", url + "=HUSH");
      assertThat(Run.process(job).expect(0, "1 ok", "401 (accept the terms first").err())
          .doesNotContain("HUSH");
      assertThat(strangers).containsOnly("null");
    } finally {
      other.stop(0);
    }
  }
}
