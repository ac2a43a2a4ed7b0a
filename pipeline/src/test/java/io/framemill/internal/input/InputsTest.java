package io.framemill.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.UsageException;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.LocalPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputsTest {
  private static final Path LAYOUTS = Path.of("src/test/resources/manifests").toAbsolutePath();

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private List<VideoRequest> read(Object input, String... flags) throws IOException {
    return Listed.entries(input, notes, flags);
  }

  private Path file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  private Path file(String name, byte[] bytes) throws IOException {
    Path path = LocalPaths.path(folder + "/" + name);
    Files.createDirectories(path.getParent());
    return Files.write(path, bytes);
  }

  private static String unescaped(String text) {
    return text.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '\'',
      value = {
        "a.csv~UTF-8~video,caption\\na.mp4,\"one, two\"\\nb é.mp4,café",
        "a.csv~UTF-8~Path;TEXT;\\r\\n;;\\r\\na.mp4;one, two;\\r\\nb é.mp4;café;\\r\\n",
        "a.csv~x-UTF-16LE-BOM~sep=|\\nVideo Path|Prompt\\na.mp4|one, two\\nb é.mp4|café",
        "a.txt~UTF-16~file\\tcaption\\ra.mp4\\tone, two\\rb é.mp4\\tcafé",
        "a.csv~UTF-8~\uFEFFVideos, by file\\n"
            + "\\n"
            + ",url, caption\\n"
            + "0, a.mp4, \"one, two\"\\n"
            + ",url, caption\\n"
            + "1,b é.mp4 ,café",
        "a.json~UTF-8~[{\"VIDEO\":\"a.mp4\",\"text\":\"one, two\",\"start\":NaN},\\n"
            + "{\"path\":\"b é.mp4\",\"caption\":\"café\"},]",
        "a.json~UTF-16~{\"video\":\"a.mp4\",\"caption\":\"one, two\"}\\n"
            + "\\n"
            + "{\"video\":\"b é.mp4\",\"caption\":\"café\"}"
      })
  void anOrdinaryFileReadsLikeACleanOne(String name, String charset, String text)
      throws IOException {
    assertThat(read(file(name, unescaped(text).getBytes(charset))))
        .extracting(VideoRequest::id, entry -> entry.location().describe(), VideoRequest::caption)
        .containsExactly(
            tuple("a.mp4", folder + "/a.mp4", "one, two"),
            tuple("b é.mp4", folder + "/b é.mp4", "café"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '\'',
      value = {
        "a b.mp4 3\\nc.mp4\\t-1~[a b.mp4=3, c.mp4=-1]",
        "\"a, b.mp4\",3\\nc.mp4~[a, b.mp4=3, c.mp4=null]",
        "take 2\\nfile\\nbear~[take 2=null, file=null, bear=null]",
        "# clips\\n#1.mp4\\nWhy.mov, take 2.mp4~[#1.mp4=null, Why.mov, take 2.mp4=null]",
        "a.mp4\\r\\n\\r\\n  b é.MP4  \\r\\n~[a.mp4=null, b é.MP4=null]",
        "video label\\na.mp4 3~[a.mp4=3]",
        "video\\na, b.mp4~[a, b.mp4=null]"
      })
  void readsPlainLists(String text, String expected) throws IOException {
    assertThat(
            read(file("list.txt", unescaped(text))).stream()
                .map(entry -> entry.id() + "=" + entry.label())
                .toList())
        .hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '\'',
      value = {
        "a.csv~video,caption\\na.mp4,one, two~2~3 cells",
        "a.csv~video,caption\\na.mp4,ok\\nb.mp4,\"open\\nc.mp4,x~3~quote",
        "a.csv~video,caption\\n,lost~2~names no video",
        "a.csv~video,Label,label\\na.mp4,1,2~1~two columns",
        "a.tsv~video\\ttext\\na.mp4\\t\"Hello\\nb.mp4\\t15\"~2~swallow",
        "a.csv~name,kind\\na,b~1~--columns",
        "a.csv~a.mp4,a dog~1~video={1}",
        "a.csv~video;start\\na.mp4;1,234~2~1.234 or 1234",
        "a.csv~video,end\\na.mp4,soon~2~h:mm:ss.f",
        "a.jsonl~{\"video\":\"a.mp4\"}\\n{\"video\":\"b.mp4\"~2~not valid JSON",
        "a.jsonl~{\"video\":\"a.mp4\"}\\n7~2~must be an object"
      })
  void aWrongOrAmbiguousFileGetsItsLineAndCause(String name, String text, int line, String cause) {
    assertThatThrownBy(() -> read(file(name, unescaped(text))))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith(folder + "/" + name + ", line " + line + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void idsCarryRangesAndParamsAndRowsOfOneIdMerge() throws IOException {
    List<VideoRequest> rows =
        read(
            file(
                "a.csv",
                "video;start;end;params;n\n"
                    + "a.mp4;0:01:02.5;70,25;step=2 clips=3;1\n"
                    + "a.mp4;62.5;70.25;\"{\"\"clips\"\":3,\"\"step\"\":2}\";2\n"));
    assertThat(rows).extracting(VideoRequest::id).containsOnly("a.mp4@62.5-70.25[clips=3 step=2]");
    assertThat(VideoRequest.merge(rows, "a.csv").annotations())
        .hasSize(2)
        .last()
        .asString()
        .contains("\"n\":\"2\"");
    List<VideoRequest> clash = read(file("b.csv", "id,video\nx,a.mp4\ny,a.mp4\nx,b.mp4"));
    assertThatThrownBy(() -> VideoRequest.merge(List.of(clash.get(2), clash.get(0)), "b.csv"))
        .hasMessageContaining("lines 2 and 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1200.5",
        "1200,5",
        "1,200.5",
        "1.200,5",
        "1\u00a0200,5",
        "20:00.5",
        "0:20:00,500",
        "1.2005e3"
      })
  void readsATimeHoweverItIsSpelled(String time) {
    assertThat(Seconds.parse("end", time)).isEqualTo(1200.5);
  }

  @Test
  void rowsOnOneLineKeepTheirOrder() throws IOException {
    List<VideoRequest> rows =
        read(file("a.json", "[{\"video\":\"a\",\"text\":\"y\"},{\"video\":\"a\",\"text\":\"x\"}]"));
    assertThat(VideoRequest.merge(List.of(rows.get(1), rows.get(0)), "").caption()).isEqualTo("y");
  }

  @Test
  void columnsGoByNumberWithoutAHeader() throws IOException {
    assertThat(
            read(
                file("a.txt", "a.mp4 a man walks\nb.mp4 2 dogs"),
                "--columns=video={1} caption={2}"))
        .extracting(VideoRequest::caption)
        .containsExactly("a man walks", "2 dogs");
    assertThat(read(file("b.txt", "bear 120 3"), "--columns=video={1} label={3}"))
        .extracting(VideoRequest::label)
        .containsExactly("3");
  }

  @Test
  void aQueryThatIsFetchedIsRemovedFromEveryCell() throws IOException {
    VideoRequest entry =
        read(
                file("a.csv", "base,sas\nhttps://h.test/my clip.mp4,sv=1&sig=S3"),
                "--columns=video={base}?{sas}")
            .get(0);
    assertThat(entry.id() + entry.annotations()).doesNotContain("S3");
    assertThatThrownBy(() -> read(file("b.txt", "a.mp4?sig=S3")))
        .hasMessageContaining("whole http(s) URL")
        .hasMessageNotContaining("S3");
  }

  @Test
  void sideFilesLineUpOrSayWhereTheyDoNot() throws IOException {
    Path videos = file("videos.txt", "a.mp4\nb.mp4\n");
    assertThat(
            read(
                videos,
                "--captions=" + file("two.txt", "one\n\ntwo"),
                "--images=" + file("images.txt", "a.png\nb.png")))
        .extracting(VideoRequest::caption, entry -> entry.image())
        .containsExactly(tuple("one", folder + "/a.png"), tuple("two", folder + "/b.png"));
    assertThatThrownBy(() -> read(videos, "--captions=" + file("one.txt", "one")))
        .hasMessageContainingAll("one.txt, line 1", "b.mp4");
    assertThatThrownBy(() -> read(videos, "--captions=" + file("three.txt", "1\n2\n3")))
        .hasMessageContainingAll("three.txt, line 3", "only 2 videos");
  }

  @Test
  void kinetics() throws IOException {
    assertThat(
            read(
                LAYOUTS.resolve("kinetics.csv"),
                "--videoRoot=/k",
                "--labelMap=" + LAYOUTS.resolve("kinetics-classes.txt"),
                "--columns=video={youtube_id}_{time_start:06d}_{time_end:06d}.mp4"))
        .extracting(
            entry -> entry.location().describe(), VideoRequest::labelIndex, entry -> entry.start())
        .containsExactly(
            tuple("/k/-aaaaaaaaaa_000007_000017.mp4", 1L, null),
            tuple("/k/bbbbbbbbb_b_000120_000130.mp4", 0L, null));
    assertThat(notes).singleElement().asString().contains("label=label");
    read(LAYOUTS.resolve("kinetics.csv"), "--columns=video={youtube_id}.mp4");
    assertThat(notes).anyMatch(note -> note.contains("'time_start' looks like a time"));
    assertThatThrownBy(
            () ->
                read(
                    LAYOUTS.resolve("kinetics.csv"),
                    "--columns=video={youtube_id}.mp4 label={lable}"))
        .hasMessageContaining("did you mean 'label'");
  }

  @Test
  void somethingSomething() throws IOException {
    String columns = "--columns=video={id}.webm label={template}";
    assertThat(
            read(
                LAYOUTS.resolve("something.json"),
                columns,
                "--labelMap=" + LAYOUTS.resolve("something-labels.json")))
        .extracting(VideoRequest::id, VideoRequest::label, VideoRequest::labelIndex)
        .containsExactly(tuple("101", "Rolling [something] away", 7L));
    assertThatThrownBy(
            () ->
                read(
                    LAYOUTS.resolve("something.json"),
                    columns,
                    "--labelMap=" + LAYOUTS.resolve("kinetics-classes.txt")))
        .hasMessageContaining("is not in --labelMap");
  }

  @Test
  void openVidLlavaAndDavis() throws IOException {
    assertThat(read(LAYOUTS.resolve("openvid.csv")))
        .extracting(VideoRequest::caption)
        .containsExactly("A kite rises, then \"stalls\".\nThe wind drops.");
    VideoRequest llava = VideoRequest.merge(read(LAYOUTS.resolve("llava.json")), "");
    assertThat(llava.annotations())
        .hasSize(2)
        .allMatch(row -> row.contains("\"conversations\":[{\"from\":\"human\""));
    assertThat(read(LAYOUTS.resolve("davis.txt"), "--videoRoot=/d"))
        .extracting(entry -> entry.location().describe())
        .containsExactly("/d/kite-fly", "/d/otter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "zstd", "gzip", "lz4"})
  void readsParquetThatArrowWrote(String codec) throws IOException {
    VideoRequest entry = read(LAYOUTS.resolve(codec + ".parquet")).get(0);
    assertThat(entry.location().locations())
        .containsExactly(LAYOUTS + "/0.png", LAYOUTS + "/1.png");
    assertThat(entry.annotations())
        .containsExactly(
            "{\"video\":[\"0.png\",\"1.png\"],\"label\":3,\"end\":1.5,\"more\":{\"by\":\"é\",\"at\":null}}");
  }

  @Test
  void foldersAndGlobs() throws IOException {
    for (String name :
        List.of(
            "v [1]/a.MP4",
            "v [1]/sub/日本 #%.mkv",
            "v [1]/.hidden.mp4",
            "v [1]/.git/x.mp4",
            "v [1]/a.jpg",
            "f/bear/0.jpg",
            "f/bear/cub/0.png",
            "f/bear/z.jpg")) {
      file(name, "");
    }
    Files.createSymbolicLink(folder.resolve("v [1]/loop"), folder.resolve("v [1]"));
    assertThat(read(folder + "/v [1]"))
        .extracting(VideoRequest::id)
        .containsExactly("a.MP4", "sub/日本 #%.mkv");
    assertThat(read(folder.resolve("v [1]").toUri(), "--limit=1"))
        .extracting(VideoRequest::id)
        .containsExactly("a.MP4");
    assertThat(read(folder + "/v [1]/**/*.{mkv,avi}"))
        .extracting(VideoRequest::id)
        .containsExactly("sub/日本 #%.mkv");
    assertThat(read(folder + "/f"))
        .extracting(VideoRequest::id)
        .containsExactly("bear", "bear/cub");
    assertThat(read(folder + "/f/b*")).extracting(VideoRequest::id).containsExactly("bear");
    assertThatThrownBy(() -> read(folder + "/f/*.mp4")).hasMessageContaining("no video");
  }

  @Test
  void whatCannotBeLookedIntoIsListedWhereItCouldHoldAMatch() throws IOException {
    file("f/bear/0.jpg", "");
    Files.createSymbolicLink(folder.resolve("f/knot"), Path.of("knot"));
    assertThat(read(folder + "/f")).extracting(VideoRequest::id).containsExactly("bear", "knot/*");
    assertThat(read(folder + "/f/b*/*.jpg"))
        .extracting(VideoRequest::id)
        .containsExactly("bear/0.jpg");
    assertThat(read(folder + "/f/*/*.jpg"))
        .extracting(VideoRequest::id)
        .containsExactly("bear/0.jpg", "knot/*");
  }

  @Test
  void aSignedQueryStaysOutOfIdsAndAnnotationsButAPagesLinkStaysWhole() throws IOException {
    VideoRequest entry =
        read(file(
                "a.csv",
                "video,page,thumb\n"
                    + "https://u:p@h.test/a.mp4?s=1,https://h.test/watch?v=7,https://h.test/t.jpg?X-Goog-Signature=1"))
            .get(0);
    assertThat(entry.id()).isEqualTo("https://h.test/a.mp4");
    assertThat(entry.annotations())
        .containsExactly(
            "{\"video\":\"https://h.test/a.mp4\",\"page\":\"https://h.test/watch?v=7\",\"thumb\":\"https://h.test/t.jpg\"}");
  }

  @Test
  void pathsAndLabelsMayStandInAFileNamedCsv() throws IOException {
    assertThat(read(file("list.csv", "a.mp4 3\nb é.MP4 17\n")))
        .extracting(VideoRequest::label)
        .containsExactly("3", "17");
  }
}
