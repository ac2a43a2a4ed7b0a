package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text, order and labels come out right with no flag to ask for it. */
class OrdinaryInputTest extends GreyVideoJobs {
  private Path text(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  private List<String> classes() throws IOException {
    return written.rows().stream()
        .map(row -> row.header().video().label() + "=" + row.header().video().labelIndex())
        .toList();
  }

  @Test
  void shortUtf8IsUtf8AndOtherBytesAreRefusedByTheirLine() throws IOException {
    write("in/a.y4m", Packed.grey(1));
    text("in/a.txt", "más");
    write("in/UP.Y4M", Packed.grey(2));
    write("in/UP.TXT", "~{ça}".getBytes("UTF-16"));
    run(folder.resolve("in"), "--sidecars").expect(0);
    assertThat(rows()).containsExactly("UP.Y4M 2 ~{ça}", "a.y4m 1 más");

    Path list = write("in/list.csv", "video,caption\rUP.Y4M,a cat\ra.y4m,más".getBytes(ISO_8859_1));
    run(list).expect(2, "list.csv, line 3", "--charset");
    run(list, "--charset=windows-1252").expect(0);
    assertThat(rows()).contains("a.y4m 1 más");
  }

  @Test
  void linesGoWithVideosByTheValueOfTheirNumbers() throws IOException {
    for (int number : List.of(1, 2, 10)) {
      write("in/" + number + ".y4m", Packed.grey(number));
    }
    run(folder.resolve("in"), "--captions=" + text("captions.txt", "one\ntwo\nten\n"))
        .expect(0, "2.mp4 before 10.mp4");
    assertThat(rows()).containsExactly("1.y4m 1 one", "10.y4m 10 ten", "2.y4m 2 two");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dog\ncat",
        "label\ndog\ncat",
        "\"Class Name\"\ndog\ncat",
        "# pets\ndog\n// more\ncat",
        "0\ndog\ncat",
        "sep=,\nPets,\n,\n\"label\",\n\"dog\",\ncat,",
        ",0\n0,dog\n1,cat",
        "# pets\n0 dog\n1 cat"
      })
  void foldersAreLabelsAndHeadersAreNoClasses(String list) throws IOException {
    write("in/train/cat/x/a.y4m", Packed.grey(1));
    write("in/train/dog/b.y4m", Packed.grey(2));
    run(folder.resolve("in"), "--labelMap=" + text("classes.csv", list)).expect(0);
    assertThat(classes()).containsExactly("cat=1", "dog=0");
  }

  @Test
  void anArchivesFoldersAreLabelsAndAFolderThatIsNoClassIsRefused() throws IOException {
    String map = "--labelMap=" + text("classes.txt", "dog\ncat");
    run(write("pets.tar", Packed.tar("cat/a.y4m", Packed.grey(1))), map).expect(0);
    assertThat(classes()).containsExactly("cat=1");
    write("in/cats/a.y4m", Packed.grey(1));
    run(folder.resolve("in"), map).expect(2, "the folder 'cats' is not in --labelMap");
  }

  @Test
  void twoClassesWithOneNumberAreRefused() throws IOException {
    write("in/cat/a.y4m", Packed.grey(1));
    run(folder.resolve("in"), "--labelMap=" + text("classes.json", "{\"cat\": 1, \"dog\": 1}"))
        .expect(2, "both 'cat' and 'dog' the number 1");
  }

  @Test
  void aDatasetThatNumberedAHeaderKeepsItsNumbers() throws IOException {
    write("in/cat/a.y4m", Packed.grey(1));
    run(folder.resolve("in"), "--labelMap=" + text("old.json", "{\"label\": 0, \"cat\": 1}"))
        .expect(0);
    write("in/cat/b.y4m", Packed.grey(2));
    String map = "--labelMap=" + text("classes.csv", "label\ncat");
    again(folder.resolve("in"), map).expect(0);
    assertThat(classes()).containsExactly("cat=1", "cat=1");
    again(folder.resolve("in"), map, "--overwrite").expect(0);
    assertThat(classes()).containsExactly("cat=0", "cat=0");
  }

  @Test
  void namedFieldsOfATarAreRead() throws IOException {
    run(write(
            "s.tar",
            Packed.tar(
                "a.y4m",
                Packed.grey(1),
                "a.caption.txt",
                "a cat",
                "a.en.txt",
                "no",
                "a.id.txt",
                "7",
                "a.info.json",
                "{\"label\": \"pet\", \"id\": 7}",
                "a.boxes.json",
                "[1]",
                "d/./b.y4m",
                Packed.grey(2),
                "d/b.desc.txt",
                "a mill",
                "c.y4m",
                Packed.grey(3),
                "c.license.txt",
                "elsewhere",
                "c.two.y4m",
                Packed.grey(4),
                "c.two.txt",
                "the second")))
        .expect(0);
    assertThat(rows())
        .containsExactly(
            "s.tar/a.y4m 1 a cat pet",
            "s.tar/c.two.y4m 4 the second",
            "s.tar/c.y4m 3",
            "s.tar/d/b.y4m 2 a mill");
    assertThat(written.rows().get(0).header().video().annotations().get(0))
        .contains("\"en\":\"no\"", "\"boxes\":[1]");
  }

  @Test
  void aMissingNumberOfARangeAndASplitTarAreRefused() throws IOException {
    for (String number : List.of("00", "02")) {
      write("in/" + number + ".tar", Packed.tar("a.y4m", Packed.grey(1)));
      write("videos/" + number + "-x.y4m", Packed.grey(1));
    }
    run(folder + "/in/{00..02}.tar").expect(2, "lacks '01.tar';");
    run(folder + "/videos/{00..02}-*.y4m").expect(2, "lacks '01-*.y4m';");
    Path part = write("split/v.tar.partaa", Packed.tar("a.y4m", Packed.grey(1)));
    for (Object input : List.of(part, part.getParent(), folder + "/split/v.tar.*")) {
      run(input).expect(2, "join the parts", "'v.tar'");
    }
  }

  @Test
  void fromjsonReadsWhatPythonPrints() throws IOException {
    write("a.y4m", Packed.grey(1));
    Path list =
        text(
            "list.tsv",
            "video\tnote\na.y4m\t{'t': ('None (it\\'s \\xe9\\U0001f600)', None, True)}\n");
    run(
            list,
            "--jq={video, caption: (.note | fromjson | .t | tojson)}",
            "--columns=caption=~{caption}")
        .expect(0);
    assertThat(rows()).containsExactly("a.y4m 1 ~[\"None (it's é😀)\",null,true]");
  }

  @Test
  void aVideoThatMovesToAnotherClassIsRelabelledAndPruned() throws IOException {
    write("in/cat/a.y4m", Packed.grey(1));
    Path wrong = write("in/dog/b.y4m", Packed.grey(2));
    String map = "--labelMap=" + text("classes.txt", "dog\ncat");
    run(folder.resolve("in"), map).expect(0);
    Files.move(wrong, folder.resolve("in/cat/b.y4m"));
    again(folder.resolve("in"), map, "--refresh", "--prune").expect(0);
    assertThat(classes()).containsExactly("cat=1", "cat=1");
  }
}
