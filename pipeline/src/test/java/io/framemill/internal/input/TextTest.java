package io.framemill.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.table.BoundedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Encodings, titles and captions: where a reader could guess wrong in silence. */
class TextTest {
  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private List<VideoRequest> read(String name, byte[] bytes, String... flags) throws IOException {
    return Listed.entries(Files.write(folder.resolve(name), bytes), notes, flags);
  }

  private List<String> ids(String lines) throws IOException {
    return read("list.txt", lines.replace('/', '\n').getBytes(UTF_8)).stream()
        .map(VideoRequest::id)
        .toList();
  }

  private static byte[] table(String caption, String charset) throws IOException {
    return ("video,caption\r\na.mp4," + caption + "\r\n").getBytes(charset);
  }

  @ParameterizedTest
  @CsvSource({"кошка спит, windows-1251", "Ein Mädchen läuft, windows-1252"})
  void anEncodingThatIsNotUnicodeIsRefusedUntilItIsNamed(String caption, String charset)
      throws IOException {
    assertThatThrownBy(() -> read("a.csv", table(caption, charset)))
        .hasMessageContainingAll("a.csv, line 2", "--charset");
    assertThat(read("a.csv", table(caption, charset), "--charset=" + charset))
        .extracting(VideoRequest::caption)
        .containsExactly(caption);
  }

  @ParameterizedTest
  @CsvSource({
    "кошка спит, UTF-8,",
    "a cat, UTF-8,",
    "一只猫在睡觉, UTF-16,",
    "café, X-UTF-32LE-BOM,",
    "一只猫在睡觉, GBK, gbk",
    "Łódź, windows-1250, cp1250",
    "café, UTF-16BE, UTF-16BE",
    "más, UTF-8,",
    "más, UTF-16, GBK"
  })
  void unicodeAndAGivenEncodingNeedNoWord(String caption, String charset, String flag)
      throws IOException {
    assertThat(read("a.csv", table(caption, charset), "--charset=" + (flag == null ? "" : flag)))
        .extracting(VideoRequest::caption)
        .containsExactly(caption);
    assertThat(notes).noneMatch(note -> note.contains("--charset"));
  }

  @Test
  void sideFilesAndLabelMapsFollowTheFlagToo() throws IOException {
    Path captions = Files.write(folder.resolve("captions.txt"), "一只猫".getBytes("GBK"));
    Path labels = Files.write(folder.resolve("labels.txt"), "狗\n猫".getBytes("GBK"));
    assertThat(
            read(
                "a.csv",
                "video,label\na.mp4,猫".getBytes("GBK"),
                "--charset=GBK",
                "--captions=" + captions,
                "--labelMap=" + labels))
        .extracting(VideoRequest::caption, VideoRequest::labelIndex)
        .containsExactly(tuple("一只猫", 1L));
  }

  @Test
  void whatDoesNotDecodeIsRefusedWithTheWayOut() {
    assertThatThrownBy(() -> read("a.csv", table("café", "windows-1252"), "--charset=UTF-8"))
        .hasMessageContainingAll("a.csv, line 2: this is not UTF-8 text", "--charset");
    assertThatThrownBy(() -> read("a.csv", table("café", "UTF-16LE")))
        .hasMessageContainingAll("a.csv", "--charset");
    assertThatThrownBy(() -> read("a.csv", new byte[] {'P', 'K', 3, 4, 20, 0, 0, 0}))
        .hasMessageContainingAll("a.csv", "a spreadsheet as CSV");
    assertThatThrownBy(() -> read("a.csv", new byte[0]))
        .hasMessageContainingAll("there is no video in", "a.csv");
    assertThatThrownBy(() -> read("a.csv", table("a", "UTF-8"), "--charset=latin-one"))
        .hasMessageContaining("--charset cannot be");
  }

  @Test
  void anEndlessLineIsRefused() {
    byte[] endless = new byte[BoundedReader.MAX_RECORD_CHARS + 100_000];
    Arrays.fill(endless, (byte) 'x');
    endless[0] = '"';
    assertThatThrownBy(() -> read("a.jsonl", endless)).hasMessageContaining("line 1: too-large");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "bear/camel//path/dog~[bear, camel, path, dog]",
        "bear 1/camel 2//path 3/dog 4~[bear, camel, path, dog]",
        "bear,1//file,3/dog,4~[bear, file, dog]",
        "video 1/video 2~[video, video]",
        "old bear//video two/big dog~[old bear, video two, big dog]",
        "my clip.mp4//path/a.mp4~[my clip.mp4, path, a.mp4]",
        "otter//path/dog.mp4~[otter, path, dog.mp4]",
        "otter 1//path/dog.mp4 2~[otter 1, path, dog.mp4]"
      })
  void aNameThatLooksLikeAHeaderCostsNoLine(String lines, String expected) throws IOException {
    Files.createDirectory(folder.resolve("otter"));
    assertThat(ids(lines)).hasToString(expected);
    assertThat(notes).noneMatch(note -> note.contains("passed over"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      value = {
        "Clips for March//video/a.mp4~[a.mp4]~1 title line: line 1 'Clips for March'",
        "Clips, March/by Ops//video,label/bear,1~[bear]~2 title lines: line 1 'Clips March', line 2"
            + " 'by Ops'",
        "path/bear/path/dog~[bear, dog]~1 repeated header: line 3 'path'",
        "# a.mp4/b.mp4~[b.mp4]~1 comment: line 1 '# a.mp4'"
      })
  void whatIsPassedOverIsTold(String lines, String expected, String note) throws IOException {
    assertThat(ids(lines)).hasToString(expected);
    assertThat(notes).contains("list.txt: passed over " + note);
  }

  @Test
  void aTitleNeedNotBeAPossibleName() throws IOException {
    assertThat(ids("Clips " + "x".repeat(300) + "/path/a.mp4")).containsExactly("a.mp4");
  }

  @Test
  void aCaptionThatIsAListGivesItsFirstEntryAndStaysInTheAnnotations() throws IOException {
    List<VideoRequest> rows =
        read(
            "a.jsonl",
            """
                {"video": "a", "caption": ["first", "second"]}
                {"video": "b", "caption": []}
                {"video": "c", "caption": "[\\"first\\", \\"second\\"]"}
                {"video": "d", "caption": "['first', \\"it's second\\"]"}
                {"video": "e", "caption": "[music] a man sings"}
                {"video": "f", "caption": "['a'] is a list"}
                {"video": "g", "caption": "[1]"}
            {"video": "h", "caption": "['caf\\\\xe9 \\\\\\\\xe9']"}
            """
                .getBytes(UTF_8));
    assertThat(rows)
        .extracting(VideoRequest::caption)
        .containsExactly(
            "first",
            null,
            "first",
            "first",
            "[music] a man sings",
            "['a'] is a list",
            "[1]",
            "café \\xe9");
    assertThat(rows.get(0).annotations())
        .singleElement()
        .asString()
        .contains("[\"first\",\"second\"]");
  }
}
