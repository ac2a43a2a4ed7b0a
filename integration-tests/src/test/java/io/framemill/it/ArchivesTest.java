package io.framemill.it;

import static io.framemill.it.Packed.grey;
import static io.framemill.it.Packed.link;
import static io.framemill.it.Packed.tar;
import static io.framemill.it.Packed.zip;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.zip.ZipEntry.DEFLATED;
import static java.util.zip.ZipEntry.STORED;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.encoding.ImageEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Videos inside tars and zips. */
class ArchivesTest extends GreyVideoJobs {
  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--isolate", "--limit=9", "--runner=FlinkRunner"})
  void eachVideoOfASetOfTarsHasTheTextOfItsKey(String flag) throws IOException {
    String deep = "d".repeat(120) + "/é";
    write(
        "s-08.tar",
        tar(
            "./k.txt",
            "más\n",
            "./k.y4m",
            grey(1),
            "._k.y4m",
            "junk",
            "other.y4m",
            grey(2),
            "./k.Cls",
            "3"));
    write(
        "s-09.tar",
        tar(
            "k.left.y4m",
            grey(3),
            "k.JSON",
            "{\"caption\":\"both\"}",
            "k.right.y4m",
            grey(4),
            deep + ".y4m",
            grey(5)));
    write("s-10.tar", tar("notes.md", "no video"));
    write("s-11.tar", tar("unwanted.y4m", grey(6)));

    run(folder.resolve("s-{08..10}.tar"), flag).expect(0, "5 videos: 5 ok");

    assertThat(rows())
        .containsExactlyInAnyOrder(
            "s-08.tar/k.y4m 1 más 3",
            "s-08.tar/other.y4m 2",
            "s-09.tar/k.left.y4m 3 both",
            "s-09.tar/k.right.y4m 4 both",
            "s-09.tar/" + deep + ".y4m 5");
    assertThat(written.ledger().get("s-08.tar/k.y4m").source())
        .isEqualTo(folder + "/s-08.tar/k.y4m");
  }

  @Test
  void namesAreOnlyNamesAndLinksLeadOnlyToMembers() throws IOException {
    Path outside = write("outside.y4m", grey(9));
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(
        tar(
            "../outside.y4m",
            grey(1),
            "/abs/a.y4m",
            grey(2),
            "twice.y4m",
            grey(3),
            link("hard.y4m", TarConstants.LF_LINK, "/abs/a.y4m"),
            "",
            link("sub/soft.y4m", TarConstants.LF_SYMLINK, "../twice.y4m"),
            "",
            link("away.y4m", TarConstants.LF_SYMLINK, outside.toString()),
            ""));
    joined.write(tar("twice.y4m", grey(4)));

    run(write("a.tar", joined.toByteArray()), Run.MAY_FAIL)
        .expect(0, "5 ok, 1 failed", "only a link");

    assertThat(rows())
        .containsExactly(
            "a.tar/../outside.y4m 1",
            "a.tar/abs/a.y4m 2",
            "a.tar/hard.y4m 2",
            "a.tar/sub/soft.y4m 4",
            "a.tar/twice.y4m 4");
    assertThat(outside).hasBinaryContent(grey(9));
  }

  @Test
  void aPathLeadsThroughAnyArchiveToVideosImagesAndSidecars() throws IOException {
    byte[] png =
        Images.encode(RgbImage.packed(new Size(2, 2), new byte[12]), new ImageEncoding.Png(), 0);
    Object[] members = {
      "v/a b.y4m", grey(1), "v/a b.txt", "beside", "frames/0.png", png, "frames/1.png", png
    };
    write("stored.zip", zip(STORED, Zip64Mode.Never, members));
    write("deflated.ZIP", zip(DEFLATED, Zip64Mode.Always, members));
    write("plain.tar", tar(members));
    Path list = Written.manifest(folder, "v/a b", "frames", "v/gone");

    for (String archive : List.of("stored.zip", "deflated.ZIP", "plain.tar")) {
      run(
              list,
              "--videoRoot=" + folder.resolve(archive),
              "--videoExtensions=y4m",
              "--sidecars",
              Run.MAY_FAIL)
          .expect(0);
      assertThat(rows()).containsExactly("frames 0", "v/a b 1 beside");
      assertThat(written.statuses()).containsEntry("v/gone", "failed missing");
    }
    run(folder.resolve("stored.zip/v")).expect(0);
    assertThat(rows()).containsExactly("a b.y4m 1");
    write("folder.zip/b.y4m", grey(2));
    run(folder.resolve("folder.zip")).expect(0);
    assertThat(rows()).containsExactly("b.y4m 2");
  }

  @Test
  void aRemoteArchiveIsScannedOnceAndReadByRanges() throws IOException {
    byte[] ballast = StoreContract.noise(2 << 20);
    Object[] members = {
      "a b.y4m", grey(1), "a b.txt", "one", "a.bin", ballast, "b.y4m", grey(2), "b.bin", ballast
    };
    try (FakeS3 s3 = new FakeS3();
        FakeStorage web = new FakeStorage()) {
      s3.put("in/0.tar", tar(members));
      run("s3://bkt/in/*.tar", s3.flag()).expect(0);
      assertThat(rows()).containsExactly("0.tar/a b.y4m 1 one", "0.tar/b.y4m 2");
      // One least range at the start, and one behind the first ballast.
      assertThat(s3.bytesServed.get()).isBetween(256L << 10, 270L << 10);

      web.put("v.zip", zip(STORED, Zip64Mode.Never, members));
      Path list = Written.manifest(folder, "a b.y4m");
      for (String root : List.of("gs://bkt/v.zip", web.url() + "/ranges/v.zip?sig=s3cret")) {
        assertThat(run(list, "--videoRoot=" + root, web.flag()).expect(0).err())
            .doesNotContain("s3cret");
        assertThat(rows()).containsExactly("a b.y4m 1");
        assertThat(written.ledger().toString()).doesNotContain("s3cret");
      }
      assertThat(web.bytesServed.get()).isLessThan(ballast.length / 4);
      run(web.url() + "/whole/v.zip", Run.MAY_FAIL).expect(0, "cannot be read in ranges");
    }
  }

  @Test
  void aCutOffOrSpoiltArchiveFailsWhatItLacksAndNotTheJob() throws IOException {
    Object[] members = {"a.y4m", grey(1), "b.y4m", grey(2), "b.txt", "a caption"};
    byte[] tar = tar(members);
    write("in/video.tar", Arrays.copyOf(tar, 1600));
    write("in/header.tar", Arrays.copyOf(tar, 1100));
    write("in/between.tar", Arrays.copyOf(tar, 1024));
    write(
        "in/text.tar",
        Arrays.copyOf(
            tar("a.y4m", grey(1), "a.txt", "", "b.y4m", grey(2), "b.txt", "a caption"), 3076));
    write("in/page.tar", "<html>Not found</html>".getBytes(UTF_8));
    write("in/gzip.tar", FakeStorage.gzip(tar));
    write("in/json.tar", tar("a.y4m", grey(1), "b.y4m", grey(2), "b.json", "{oops"));

    run(folder.resolve("in/*.tar"), Run.MAY_FAIL).expect(0);

    assertThat(
            written.statuses().entrySet().stream()
                .filter(video -> !video.getValue().equals("ok"))
                .map(String::valueOf))
        .containsExactlyInAnyOrder(
            "video.tar/b.y4m=failed truncated",
            "header.tar/*=failed truncated",
            "between.tar/*=failed truncated",
            "text.tar/b.y4m=failed truncated",
            "page.tar/*=failed unreadable",
            "gzip.tar/*=failed unreadable",
            "json.tar/b.y4m=failed bad-params");
    assertThat(rows()).hasSize(5).allMatch(row -> row.endsWith("a.y4m 1"));
    assertThat(written.ledger().get("gzip.tar/*").message()).contains("compressed tar", "gunzip");

    for (String name : List.of("video", "header", "between", "text", "page", "gzip", "json")) {
      write("in/" + name + ".tar", tar);
    }
    again(folder.resolve("in/*.tar")).expect(0, "14 videos: 14 ok");
  }

  @Test
  void textThatMayLiePastACutIsNeitherLeftOutNorErased() throws IOException {
    byte[] whole =
        tar("a.y4m", grey(1), "b.y4m", grey(2), "c.y4m", grey(3), "a.txt", "1", "b.txt", "2");
    Path tar = write("a.tar", Arrays.copyOf(whole, 4096));
    run(tar, Run.MAY_FAIL).expect(0, "1 ok, 2 failed");
    write("a.tar", whole);
    again(tar).expect(0, "3 ok");

    write("a.tar", Arrays.copyOf(whole, 2600));
    again(tar, "--refresh").expect(1, "3 stale");
    assertThat(rows()).containsExactly("a.tar/a.y4m 1 1", "a.tar/b.y4m 2 2", "a.tar/c.y4m 3");

    run(write("b.tar", Arrays.copyOf(Arrays.copyOf(whole, 1024), 3 << 20)), Run.MAY_FAIL)
        .expect(0, "1 ok, 1 failed", "at byte 1024, where only zeros follow");
  }

  @Test
  void namesThatAreNotUtf8StayApart() throws IOException {
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tarred = new TarArchiveOutputStream(tar, ISO_8859_1.name());
        ZipOutputStream zipped = new ZipOutputStream(zip, ISO_8859_1)) {
      for (var member :
          Map.of(
                  "é.y4m",
                  grey(1),
                  "é.txt",
                  "one".getBytes(UTF_8),
                  "è.y4m",
                  grey(2),
                  "?.y4m",
                  grey(3))
              .entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(member.getKey());
        entry.setSize(member.getValue().length);
        tarred.putArchiveEntry(entry);
        tarred.write(member.getValue());
        tarred.closeArchiveEntry();
        zipped.putNextEntry(new ZipEntry(member.getKey()));
        zipped.write(member.getValue());
      }
    }
    write("a.tar", tar.toByteArray());
    write("a.zip", zip.toByteArray());

    run(folder.resolve("a.{tar,zip}")).expect(0);
    assertThat(rows())
        .containsExactly(
            "a.tar/%E8.y4m 2",
            "a.tar/%E9.y4m 1 one",
            "a.tar/?.y4m 3",
            "a.zip/%E8.y4m 2",
            "a.zip/%E9.y4m 1 one",
            "a.zip/?.y4m 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {STORED, DEFLATED})
  void aCutOffZipGivesItsWholeMembers(int method) throws IOException {
    byte[] whole =
        zip(
            method,
            Zip64Mode.Never,
            "a.y4m",
            grey(1),
            "b.y4m",
            grey(2),
            "c.y4m",
            StoreContract.noise(9000),
            "d.y4m",
            grey(3));
    Path cut = write("cut.zip", Arrays.copyOf(whole, 5000));

    run(cut, Run.MAY_FAIL).expect(0, "3 videos: 2 ok, 1 failed", "cut off within 'c.y4m'");
    assertThat(rows()).containsExactly("cut.zip/a.y4m 1", "cut.zip/b.y4m 2");
    run(Written.manifest(folder, "cut.zip/b.y4m", "cut.zip/d.y4m"), Run.MAY_FAIL).expect(0);
    assertThat(written.statuses())
        .isEqualTo(Map.of("cut.zip/b.y4m", "ok", "cut.zip/d.y4m", "failed truncated"));
  }

  /** Each case changes one field of the member's entry in the directory. */
  @ParameterizedTest
  @CsvSource({
    "24, 2000000000, too-large, above its limit of 256.0 MiB",
    "24, 10, too-large, inflates past the 10 B",
    "16, 7, damaged, does not match its checksum",
    "42, 1, damaged, not where the directory says",
    "8, 524289, unreadable, encrypted",
    "8, 917504, unreadable, packed as lzma"
  })
  void aMemberThatLiesOrCannotBeInflatedFailsAlone(
      int field, int value, String reason, String cause) throws IOException {
    byte[] bytes = zip(DEFLATED, Zip64Mode.Never, "good.y4m", grey(1), "bad.y4m", grey(2));
    ByteBuffer.wrap(bytes)
        .order(LITTLE_ENDIAN)
        .putInt(new String(bytes, ISO_8859_1).lastIndexOf("PK\1\2") + field, value);

    run(write("a.zip", bytes), Run.MAY_FAIL).expect(0, cause);
    assertThat(written.statuses())
        .isEqualTo(Map.of("a.zip/good.y4m", "ok", "a.zip/bad.y4m", "failed " + reason));
  }

  @Test
  void whatCannotBeReadAtAllIsRefusedWithTheWayOut() throws IOException {
    write("in/s-0.tar", tar("notes.md", ""));
    write("v.tgz", FakeStorage.gzip(tar("a.y4m", grey(1))));

    run(folder.resolve("*.tar.gz")).expect(2, "compressed tar");
    run(folder.resolve("in")).expect(2, "--input='" + folder + "/in/*.tar'");
    run(folder.resolve("in/*.tar")).expect(2, "there is no video in");
    run(folder.resolve("in/*.zip")).expect(2, "there is no video in");
    run(Written.manifest(folder, "v.tgz/a.y4m"), Run.MAY_FAIL)
        .expect(0, "unreadable", "v.tgz is a compressed tar");
  }

  @Test
  void aSetWhoseFirstVideosAllFailStopsThere() throws IOException {
    Object[] junk =
        IntStream.range(0, 60).boxed().flatMap(n -> Stream.of(n + ".mp4", "")).toArray();
    write("0.tar", tar(junk));
    write("1.tar", tar(junk));
    run(folder.resolve("*.tar"), "--maxFailedFraction=0.5")
        .expect(1, "the first 100 videos all failed", "100 failed");
  }

  @Test
  void inAnArchiveThatWasPackedAgainOnlyWhatChangedIsStale() throws IOException {
    Path tar =
        write("a.tar", tar("a.y4m", grey(1), "a.txt", "old", "b.y4m", grey(2), "c.y4m", grey(3)));
    run(tar).expect(0);
    again(tar).expect(0, "3 videos already written");
    write("a.tar", tar("c.y4m", grey(3), "b.y4m", grey(4), "a.y4m", grey(1), "a.txt", "new"));

    again(tar).expect(1, "1 ok, 2 stale");
    again(tar, "--refresh").expect(0, "new text for 1 video, new frames for 1 video");
    assertThat(rows()).containsExactly("a.tar/a.y4m 1 new", "a.tar/b.y4m 4", "a.tar/c.y4m 3");

    write("a.tar", tar("a.y4m", grey(1), "a.json", "{oops"));
    again(tar, "--refresh").expect(1, "1 stale");
    assertThat(rows()).contains("a.tar/a.y4m 1 new");
  }
}
