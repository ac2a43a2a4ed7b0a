package io.framemill.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.storage.Locations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ftp://me:HUSH@h.test/a.mp4|ftp://h.test/a.mp4
          rtsp://admin:HU@SH@10.0.0.1:554/live@2|rtsp://10.0.0.1:554/live@2
          rtsp://admin:HU/S#H?@h.test/live|rtsp://h.test/live
          rtsp://admin:12345@h.test/live|rtsp://h.test/live
          sftp://me@corp.test:HUSH@h.test/a|sftp://h.test/a
          https://HUSH@h.test/a|https://h.test/a
          https://h.test/cb?t=3#access_token=HUSH&state=1|https://h.test/cb?t=3
          https://h.test/a.mp4?v=2&jwt=HUSH|https://h.test/a.mp4
          https://h.test/watch?v=A&exp=1&hmac=HUSH|https://h.test/watch?v=A
          https://h.test/get.php?apiKey=HUSH&id=7|https://h.test/get.php?id=7
          https://h.test/a?hdnts=exp=1~acl=/*~hmac=HUSH|https://h.test/a
          https://h.test/exp=1~acl=%2F~hmac=HUSH/a.mp4|https://h.test/a.mp4
          https://h.test/hmac=HUSH~exp=1/a.mp4;jsessionid=HUSH|https://h.test/a.mp4
          http://me:HUSH and HUSH@h.test/a.mp4|http://h.test/a.mp4
          https:\\/\\/me:HUSH@h.test\\/a|https:\\/\\/h.test\\/a
          srt://h.test:9?passphrase=HUSH|srt://h.test:9
          rtsp://admin:#HUSH@cam/live|rtsp://cam/live
          rtsp://admin:2024#HUSH@cam/live|rtsp://cam/live
          ftp://u:12/HUSHä@h/a.mp4|ftp://h/a.mp4
          ftp://u:p@ss,HUSH@h/a.mp4|ftp://h/a.mp4
          ftp://me@corp.test:p#HUSH@h/a.mp4|ftp://h/a.mp4
          https://a.test/2020/https://me:HUSH@h.test/|https://a.test/2020/https://h.test/
          https://h.test/my clip.mp4?X-Amz-Date=1&X-Amz-Signature=HUSH|https://h.test/my clip.mp4
          https://h.test/go?path=a%3Ftoken%3DHUSH|https://h.test/go
          From (https://h.test/a?sig=HUSH). A man feeds a goat.|From (https://h.test/a). A man feeds a goat.
          见https://h.test/a?key=HUSH，一只猫|见https://h.test/a，一只猫
          {"a":"ftp://me:HUSH@h.test/x?token=HUSH","b":"me@h.test"}|{"a":"ftp://h.test/x","b":"me@h.test"}
          """)
  void credentialsGo(String text, String clean) {
    assertThat(Secrets.removeFrom(text)).isEqualTo(clean);
    assertThat(Secrets.removeFrom(clean)).isEqualTo(clean);
    assertThat(Secrets.removeFromMessage(text)).doesNotContain("HU");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://h.test/p?monkey=1 is the source. A man feeds a goat.",
        "https://h.test/watch?v=A&t=3s#t=10",
        "https://h.test:8080/@user/a@2x.png?author=me",
        "https://h.test is the site; is it good? Write to me@h.test, R&D #1",
        "http://h.test:80,me@h.test",
        "/data/key=3/a.mp4",
        "tempo=120;key=Am;meter=4/4, as on https://h.test/~me/key=3/a",
        "https://h.test。连络me@h.test谢谢",
        "(https://h.test)—by@me",
        "http://store:9000/a@2x.png",
        "file:///a@2x.png",
        "s3://bkt/a@b.test/c",
        "synthetic:noise?frames=9",
        "costs $5 \\ more?"
      })
  void idsAndProseStay(String text) {
    assertThat(Secrets.removeFrom(text)).isEqualTo(text);
  }

  @Test
  void aFetchedAddressKeepsOfItsQueryOnlyWhatNamesTheVideo() {
    assertThat(Locations.scrub("https://h.test/uc?st=HUSH x&id=7"))
        .isEqualTo("https://h.test/uc?id=7");
    assertThat(Locations.scrub("https://h.test/a.mp4?v=2")).isEqualTo("https://h.test/a.mp4");
    assertThat(Secrets.removeFromMessage("https://h.test/a?k=HUSH: did you mean 'b'? Try it"))
        .isEqualTo("https://h.test/a: did you mean 'b'? Try it");
  }

  @Test
  void aValueIsCleanedBeforeItIsCutToLength() {
    assertThat(Words.quoted("x".repeat(100) + " ftp://me:HUSH-and-then-some@h.test"))
        .doesNotContain("HUSH");
  }
}
