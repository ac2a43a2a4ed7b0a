package io.framemill.internal.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.UsageException;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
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

/** Rows of several videos or none, filters, sidecars and label maps. */
class AnnotationsTest {
  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private List<VideoRequest> read(Object input, String... flags) throws IOException {
    return Listed.entries(input, notes, flags);
  }

  /** Writes a file, with backticks for double quotes and a spelled-out line break. */
  private Path file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text.replace('`', '"').replace("\\n", "\n"));
  }

  private static String ids(List<VideoRequest> requests) {
    return requests.stream().map(VideoRequest::id).collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      value = {
        "a.json~[{`videos`:[`a.mp4`]},{`videos`:`b`},{`videos`:[`c`,`d`,`c`]}]~a.mp4 b c d",
        "a.json~[{`id`:7,`videos`:[`a`]},{`id`:8,`videos`:[`a`,`a`]}]~7 8/0 8/1",
        "a.json~{`id`:`x`,`videos`:[[`0.jpg`,`1.jpg`],{`path`:`b`,`bytes`:null}]}~x/0 x/1",
        "a.json~{`video`:[`a.mp4`,`b.mp4`]}~a.mp4 b.mp4",
        "a.json~{`id`:`x`,`video`:[`0.jpg`,`1.jpg`]}~x",
        "a.json~{`path`:`a`,`videos`:[`b`]}~a",
        "a.csv~videos,query\\n`['a.mp4', 'b.mp4']`,why\\n[],who\\nc.mp4,what~a.mp4 b.mp4 c.mp4",
        "a.csv~videos,messages\\n['a' 'b'],why~a b",
        "a.jsonl~{`video`:null,`videos`:[`a`]}\\n{`video`:`b`,`videos`:null}~a b",
        "a.txt~Videos\\na.mp4 1~Videos a.mp4",
        "a.csv~Videos, by file\\nvideo,caption\\na.mp4,one~a.mp4",
        "a.jsonl~{`query`:`2+2`}\\n{`images`:[`a.gif`]}\\n{`videos`:null}\\n{`videos`:[`a`]}~a",
        "a.jsonl~{`conversations`:[],`image`:`a.jpg`}\\n{`conversations`:[],`video`:`a`}~a"
      })
  void aRowGivesEachOfItsVideos(String name, String text, String expected) throws IOException {
    assertThat(ids(read(file(name, text)))).isEqualTo(expected);
  }

  @Test
  void rowsWithoutAVideoAreCountedAndSharedRowsKeepNoSecret() throws IOException {
    String rows =
        "{`messages`:[]}\n"
            + "{`videos`:[`https://h.test/a?k=S3`,`https://h.test/b?k=S4`]}\n"
            + "{`videos`:[]}";
    assertThat(read(file("a.jsonl", rows)))
        .flatExtracting(VideoRequest::annotations)
        .containsOnly("{\"videos\":[\"https://h.test/a\",\"https://h.test/b\"]}");
    assertThat(notes)
        .hasSize(2)
        .contains("Columns of a.jsonl: video=videos")
        .anyMatch(note -> note.contains("passed over 2 rows with no video: line 1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      value = {
        "{`video`:`a`}\\n{`text`:`b`}~line 2: no column gives the video",
        "{`messages`:[]}\\n{`messages`:[]}~line 1: no column gives the video",
        "{`videos`:[`a`]}\\n{`messages`:[],`vidoes`:[`b.mp4`]}~line 2: no column gives the video",
        "{`videos`:[`a`]}\\n{`messages`:[{`content`:[{`video`:`b.mp4`}]}]}~line 2: no column"
      })
  void aRowThatMayHaveLostItsVideoIsRefused(String text, String message) {
    assertThatThrownBy(() -> read(file("a.jsonl", text))).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{`a`:{`timestamps`:[[0,1]]},`b`:{`timestamps`:[]}}",
        "{`version`:1,`database`:{`a`:{`subset`:`x`},`b`:{`subset`:`y`}}}",
        "{`info`:{`year`:1},`videos`:[{`path`:`a`,`split`:`x`},{`path`:`b`,`split`:`y`}]}",
        "{`videos`:{`a`:{`objects`:{}},`b`:{`objects`:{}}}}",
        "{`messages`:[{`content`:[{`video`:`a`},{`text`:`?`},{`video`:`b`}]}]}",
        "{`a`:[`one`,`two`],`b`:[`three`]}"
      })
  void aNestedFileIsShownAFilterThatReadsIt(String text) throws IOException {
    Path nested = file("a.json", text);
    String message =
        org.assertj.core.api.Assertions.catchThrowable(() -> read(nested)).getMessage();
    assertThat(message).startsWith(nested + ", line 1: ").contains("--jq='");
    String filter = message.substring(message.indexOf("--jq='") + 6, message.length() - 1);
    assertThat(ids(read(nested, "--jq=" + filter))).isEqualTo("a b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      value = {
        "a.csv~Splits\\nname;fold\\na;1\\nb;2~select(.fold == `2`) | .name + `.mp4`~b.mp4",
        "a.tsv~Clip Name\tn\\na\t1~{video: .`Clip Name`}~a",
        "a.csv~a,1,2\\nb,3,4~{video: .`1`, start: .`2`, end: .`3`}~a@1-2 b@3-4",
        "a.txt~a.avi 1 \\nb.avi 2 ~select(.label == `1`) | {video}~a.avi",
        "a.csv~video,fold\\na,1\\nb,3~select([.fold] | inside([`1`,`2`]))~a",
        "a.txt~bear\\ncamel~select(.video != `bear`)~camel",
        "a.csv~name,end\\na,1~{end} + {video: .[`name`]}~a@-1",
        "a.json~[[`a`,0.5],[`b`,2]]~{video: .[0], end: .[1]}~a@-0.5 b@-2",
        "a.jsonl~{`v`:`a`,`s`:[1,2]}\\n{`v`:`b`,`s`:[]}~{video: .v, start: .s[]}~a@1- a@2-"
      })
  void aFilterGivesNoneOneOrManyRows(String name, String text, String filter, String expected)
      throws IOException {
    assertThat(ids(read(file(name, text), "--jq=" + filter.replace('`', '"')))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      value = {
        "{video: .v.x}~a.json, line 1: --jq failed on row 2: Cannot index string",
        ".[] | .x.y~leave out the loop",
        "{video~--jq: '{video' is no filter",
        "nonesuch~row 1: Function nonesuch/0 does not exist",
        "def f: f; f~calls itself",
        "`a` | test(`(`)~--jq failed on row 1",
        "[.]~a row must be an object",
        "empty~--jq made 0 rows of 2 rows",
        "{video: `a`, end: `soon`}~--jq made '{`video`:`a`,`end`:`soon`}', but end must be",
        "{clip: `a`}~--jq made '{`clip`:`a`}', but no column"
      })
  void aFilterThatFailsSaysWhere(String filter, String message) throws IOException {
    Path rows = file("a.json", "[{`v`:{`x`:`a`}},{`v`:`b`}]");
    assertThatThrownBy(() -> read(rows, "--jq=" + filter.replace('`', '"')))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message.replace('`', '"'));
  }

  @Test
  void sidecarsGiveCaptionsAndRows() throws IOException {
    for (String name : List.of("a.v2.mp4", "b.mp4", "c.mp4", "c.txt", "sub/d.mkv")) {
      file("v/" + name, "");
    }
    Files.write(folder.resolve("v/a.v2.txt"), " café\r\n\r\nau lait\r\n".getBytes("UTF-16"));
    file("v/b.txt", "the text");
    file("v/b.json", "{`caption`:`the row`,`url`:`https://h.test/b`,`label`:3}");
    file("v/sub/d.json", "{`text`:`a dog`,`end`:2,`image`:`d.png`}");
    Path videos = folder.resolve("v");
    assertThat(read(videos)).extracting(VideoRequest::caption).containsOnlyNulls();
    assertThat(notes).singleElement().asString().contains("'a.v2.txt'", "--sidecars");

    List<VideoRequest> requests = read(videos, "--sidecars");
    assertThat(requests)
        .extracting(VideoRequest::id, VideoRequest::caption, VideoRequest::labelIndex)
        .containsExactly(
            tuple("a.v2.mp4", "café\n\nau lait", null),
            tuple("b.mp4", "the text", 3L),
            tuple("c.mp4", null, null),
            tuple("sub/d.mkv@-2", "a dog", null));
    assertThat(requests.get(1).location().describe()).isEqualTo(videos + "/b.mp4");
    assertThat(requests.get(2).annotations()).isEmpty();
    assertThat(requests.get(3).image()).isEqualTo(videos + "/sub/d.png");
    assertThat(ids(read(videos, "--sidecars", "--jq=select(.label > 2)"))).isEqualTo("b.mp4");
    assertThat(read(file("v/list.csv", "video,caption\nb.mp4,mine\nsub/d.mkv,"), "--sidecars"))
        .extracting(VideoRequest::caption, VideoRequest::label)
        .containsExactly(tuple("mine", "3"), tuple("a dog", null));

    file("v/c.json", "[`one`]");
    assertThatThrownBy(() -> read(videos, "--sidecars")).hasMessageContaining("c.json, line 1");
  }

  @Test
  void annotationFoldersAreNoVideos() throws IOException {
    for (String kind : List.of("JPEGImages", "Annotations", "Annotations_unsupervised")) {
      file("d/train/" + kind + "/480p/bear/00000.png", "");
    }
    file("d/Annotations/0.png", "");
    assertThat(ids(read(folder + "/d"))).isEqualTo("Annotations train/JPEGImages/480p/bear");
    assertThat(notes).singleElement().asString().contains("2 folders of annotations", "mask");
    assertThat(ids(read(folder + "/d/train/Annotations"))).isEqualTo("480p/bear");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      value = {
        "1 Archery\\n2 Apply Lipstick~Apply Lipstick~2",
        "1 Archery\\n2 Apply Lipstick~2~2",
        "5\tArchery\\n7\tHigh, far~High, far~7",
        "5,Archery,\\n7,`High, far`,~High, far~7",
        "5: Archery\\n7: 3 pointer~3 pointer~7",
        "id,name\\n5,Archery\\n7,`High, far`~High, far~7",
        "Classes\\nClass Name;Class ID;note\\nArchery;5;x~Archery~5",
        "parent_id,index,id,name\\n7,0,1,Archery~Archery~1",
        "Archery\\ncre\u0302pe~crêpe~1",
        "3 pointer\\nArchery~Archery~1",
        "{`100 metres`: 0, `200 metres`: 1}~200 metres~1"
      })
  void readsALabelMapOfAnyForm(String map, String label, long number) throws IOException {
    Path rows = file("a.json", "{`video`:`a`,`label`:`" + label + "`}");
    assertThat(read(rows, "--labelMap=" + file("map.txt", map)))
        .extracting(VideoRequest::labelIndex)
        .containsExactly(number);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "a\\nb~the label '1' is not in --labelMap",
        "1 a\\n2 a~line 2: 'a' stands twice",
        "100 metres\\n200 metres~if the numbers are part of the names, write the map in JSON",
        "id,name\\n1,a\\nx,b~line 3: a label map needs a whole number"
      })
  void aLabelMapThatDoesNotFitIsRefused(String map, String message) {
    assertThatThrownBy(() -> read(file("a.txt", "a.mp4 1"), "--labelMap=" + file("map.txt", map)))
        .hasMessageContaining(message);
  }

  @Test
  void aNameThatWasTakenForANumberedLineGetsNoNumber() throws IOException {
    Path rows = file("a.csv", "video,label\na.mp4,110 hurdles");
    String map = "--labelMap=" + file("map.txt", "100 metres\n110 hurdles");
    assertThatThrownBy(() -> read(rows, map)).hasMessageContaining("is not in --labelMap");
    assertThat(notes.get(0)).contains("map.txt", "'metres' is class 100", "JSON");
  }

  @Test
  void aVideosColumnThatIsMappedStillListsImages() throws IOException {
    Path rows = file("a.jsonl", "{`id`:1,`videos`:[`a`,`b`]}\n{`id`:2,`videos`:[`0.jpg`,`1.jpg`]}");
    assertThat(ids(read(rows, "--columns=video=videos"))).isEqualTo("1/0 1/1 2");
  }

  @Test
  void extensionsGoBeforeAQueryAndThenReplaceTheNamesOwn() {
    assertThat(VideoLocation.of("https://h.test/a.avi?s=1").candidates(List.of("mp4", "avi")))
        .containsExactly(
            "https://h.test/a.avi?s=1",
            "https://h.test/a.avi.mp4?s=1",
            "https://h.test/a.avi.avi?s=1",
            "https://h.test/a.mp4?s=1");
    assertThat(VideoLocation.of("/v/a.b?").candidates(List.of("mp4")))
        .containsExactly("/v/a.b?", "/v/a.b?.mp4");
  }
}
