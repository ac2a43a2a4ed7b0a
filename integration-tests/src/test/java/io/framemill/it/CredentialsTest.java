package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job keeps of the addresses in its input. */
class CredentialsTest {
  private static final String VIDEO = "synthetic:black?frames=2&height=4&width=4";

  @TempDir Path folder;

  @Test
  void noneReachesAShardTheLedgerALogOrThePage() throws IOException {
    String host = "127.0.0.1:" + Run.freePort();
    Path out = folder.resolve("out");
    Path videos =
        Written.manifest(
            folder,
            "ftp://me:HUSH@" + host + "/a.mp4",
            "rtsp://admin:HUSH@HUSH@" + host + "/live?jwt=HUSH",
            "{'id':'https://h.test/a#access_token=HUSH','video':'%s','caption':'See ftp://me:HUSH@h.test now','label':'https://h.test/?hmac=HUSH','more':[{'camera':'rtsp://a:HUSH@h.test'}]}"
                .formatted(VIDEO));

    Run run = Run.job(videos, out, "--sampler=first-frame").expect(1, "2 of 3 videos failed");
    Run single =
        Run.job("rtsp://a:HUSH@" + host, folder.resolve("out/single"), "--sampler=first-frame")
            .expect(1);
    Run page = Run.of("inspect", out, "--html=" + out.resolve("page.html")).expect(0);

    assertThat(List.of(run, single, page).toString()).doesNotContain("HUSH");
    try (Stream<Path> files = Files.walk(out)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("HUSH"));
    }
  }

  @Test
  void idsAndProseStayWhole() throws IOException {
    String text = "https://h.test/p?monkey=1 is the source. A man feeds a goat.";
    String row = "{'id':'https://h.test/watch?v=%s','video':'" + VIDEO + "','note':'" + text + "'}";
    Path out = folder.resolve("out");

    Run.job(
            Written.manifest(folder, row.formatted("A"), row.formatted("B")),
            out,
            "--sampler=first-frame")
        .expect(0);

    assertThat(Written.at(out).ledger())
        .containsOnlyKeys("https://h.test/watch?v=A", "https://h.test/watch?v=B");
    assertThat(Written.at(out).rows().get(0).header().video().annotations().get(0)).contains(text);
  }

  @Test
  void addressesThatDifferOnlyInTheVideoThatTheyNameAreTwoVideos() throws IOException {
    try (FakeStorage web = new FakeStorage()) {
      web.put("get", Packed.grey(1));
      String address = web.url() + "/ranges/get?id=";
      Path out = folder.resolve("out");

      Run.job(
              Written.manifest(folder, address + "A&st=HUSH", address + "B&st=HUSH"),
              out,
              "--sampler=first-frame")
          .expect(0);

      assertThat(Written.at(out).ledger()).containsOnlyKeys(address + "A", address + "B");
      assertThat(Written.at(out).contents().toString()).doesNotContain("HUSH");
    }
  }
}
