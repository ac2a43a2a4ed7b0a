package io.framemill.it;

import static io.framemill.it.Packed.grey;
import static io.framemill.it.Packed.tar;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text whose source is absent stays; an empty cell or file clears it. */
class RefreshTextTest extends GreyVideoJobs {
  private static final String KEPT = "is not in the input";

  private Path in;

  @BeforeEach
  void setUp() throws IOException {
    in = write("in/a.y4m", grey(1)).getParent();
  }

  private Path text(String name, String content) throws IOException {
    return write("in/" + name, content.getBytes(UTF_8));
  }

  @Test
  void aCaptionStaysWithoutItsFlagOrItsFileAndGoesWithAnEmptyFile() throws IOException {
    Path caption = text("a.txt", "a cat");
    run(in, "--sidecars").expect(0);

    again(in).expect(1, "1 stale", "gave its caption " + KEPT);
    again(in, "--refresh").expect(1, "1 stale", KEPT, "--sidecars");
    Files.delete(caption);
    write("in/a.y4m", grey(2));
    again(in, "--sidecars", "--refresh").expect(1, "1 stale", KEPT);
    assertThat(rows()).containsExactly("a.y4m 1 a cat");

    text("a.txt", "");
    again(in, "--sidecars", "--refresh").expect(0, "1 ok");
    assertThat(rows()).containsExactly("a.y4m 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "video,title,label,note|a.y4m,new,3,x|1|a.y4m 1 old 3",
        "video,caption,class,note|a.y4m,new,3,x|1|a.y4m 1 old 3",
        "video|a.y4m|1|a.y4m 1 old 3",
        "video,prompt,label|a.y4m,new,3|0|a.y4m 1 new 3",
        "video,caption,label,note|a.y4m,,,|0|a.y4m 1"
      })
  void aColumnThatIsGoneKeepsItsText(String header, String row, int status, String result)
      throws IOException {
    run(text("list.csv", "video,caption,label,note\na.y4m,old,3,x")).expect(0);
    again(text("list.csv", header + "\n" + row), "--refresh").expect(status);
    assertThat(rows()).containsExactly(result);
  }

  @Test
  void aColumnMayTakeUpARoleOrBeUnmapped() throws IOException {
    run(text("list.csv", "video,title\na.y4m,a cat")).expect(0);
    Path list = text("list.csv", "video,caption\na.y4m,a cat");
    again(list, "--refresh").expect(0);
    assertThat(rows()).containsExactly("a.y4m 1 a cat");

    again(list, "--refresh", "--columns=caption=").expect(0);
    assertThat(rows()).containsExactly("a.y4m 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.txt|a cat|true",
        "a.txt|a cat|false",
        "a.json|{\"boxes\":[1]}|true",
        "a.json|{\"boxes\":[1]}|false"
      })
  void whatASidecarAddedToAManifestStaysWithoutTheFlag(
      String name, String content, boolean recorded) throws IOException {
    text(name, content);
    Path list = text("list.csv", "video,caption,split\na.y4m,,train");
    run(list, "--sidecars").expect(0);
    List<String> before = written.contents();
    if (!recorded) {
      written.forgetKindsAndChecksums();
    }

    again(list, "--refresh").expect(1, KEPT);
    assertThat(written.contents()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.txt", "a.json"})
  void oneOfTwoSidecarsIsMissed(String away) throws IOException {
    text("a.txt", "corrected");
    text("a.json", "{\"caption\":\"first\",\"licence\":\"cc0\"}");
    run(in, "--sidecars").expect(0);
    List<String> before = written.contents();
    Files.delete(in.resolve(away));

    again(in, "--sidecars", "--refresh").expect(1, KEPT);
    assertThat(written.contents()).isEqualTo(before);
  }

  @Test
  void aPathThroughAnArchiveThatWasCutShortKeepsItsCaption() throws IOException {
    byte[] whole = tar("a.y4m", grey(1), "a.txt", "a cat");
    write("in/v.tar", whole);
    Path list = text("list.txt", "v.tar/a.y4m");
    run(list, "--sidecars").expect(0);
    write("in/v.tar", Arrays.copyOf(whole, 1100));

    again(list, "--sidecars", "--refresh").expect(1, KEPT);
    assertThat(rows()).containsExactly("v.tar/a.y4m 1 a cat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--format=parquet", "--format=tfrecord"})
  void rowsThatDoNotRecordTheirKindsOfTextAreRead(String format) throws IOException {
    text("a.txt", "a cat");
    run(in, "--sidecars", format).expect(0);
    written.forgetKindsAndChecksums();

    again(in, "--sidecars", format).expect(0, "1 video already written");
    again(in, "--refresh", format).expect(1, KEPT);
    text("a.txt", "a dog");
    again(in, "--sidecars", "--refresh", format).expect(0);
    assertThat(written.verified().rows().get(0).header().video().caption()).isEqualTo("a dog");
  }
}
