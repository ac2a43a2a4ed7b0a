package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code annotate --from}. */
class ImportTest extends AnnotatedJobs {
  private Run from(String name, String text, Object... flags) throws IOException {
    return annotate(
        "--from=" + Files.writeString(folder.resolve(name), text.replace("#", ".y4m#c0v0p0")),
        flags);
  }

  @Test
  void aTablesColumnsGetTheirTypesAndEmptyCellsChangeNothing() throws IOException {
    make(1, 2, 3);
    from(
            "a.csv",
            "\uFEFFMy ratings\r\n"
                + ";ID;My Rating;nsfw;code;Caption\r\n"
                + "0;1#;4.5;TRUE;007;\"two\r\n"
                + "lines\"\r\n"
                + "1;2#;2;false;012;\r\n",
            "--dryRun")
        .expect(0, "My_Rating (number): 2 values");
    assertThat(out.resolve("columns")).doesNotExist();
    annotate("--from=" + folder.resolve("a.csv")).expect(0);
    from(
            "b.jsonl",
            "{\"id\":\"1#\",\"My_Rating\":NaN,\"tags\":[]}\n"
                + "{\"id\":\"2#\",\"My_Rating\":5,\"tags\":[\"a\"]}")
        .expect(0, "0 new and 1 changed", "tags (texts)");

    assertThat(written.verified().column("My_Rating"))
        .isEqualTo(Map.of("1.y4m", 4.5, "2.y4m", 5.0));
    assertThat(written.column("code").values()).containsExactly("007", "012");
    assertThat(export("--keep=nsfw>0").captions()).isEqualTo(Map.of("1.y4m", "two\nlines"));
    from("c.csv", "id,My_Rating\n3#,good", "--overwrite").expect(0);
    assertThat(written.column("My_Rating")).isEqualTo(Map.of("3.y4m", "good"));
  }

  @Test
  void aParquetFileGivesTheColumnsThatAreNamed() throws IOException {
    make(1);
    annotate(BRIGHTNESS).expect(0);
    String file =
        Files.move(
                Path.of(AddedColumn.of(written.dataset()).get(0).files().get(0).location()),
                folder.resolve("a.parquet"))
            .toString();
    annotate("--from=" + file).expect(2, "frames_hash is taken", "--columns");
    annotate("--from=" + file, "--columns=brightnes").expect(2, "did you mean 'brightness'");
    annotate("--from=" + file, "--columns=brightness").expect(0);
    annotate(BRIGHTNESS).expect(2, "was made by --from");
    assertThat(written.column("brightness")).isEqualTo(Map.of("1.y4m", 20.0));
  }

  @Test
  void aWrongTableIsRefusedByItsLineAndNothingIsWritten() throws IOException {
    make(1, 2, 3);
    List<FileInfo> before = files();
    from("a.csv", "id,score\n1#,1\n7#,2").expect(2, "a.csv, line 3", "no clip '7.y4m#c0v0p0'");
    from("a.csv", "id,score\n1.y4m,1").expect(2, "line 2", "no clip '1.y4m'");
    from("a.csv", "id,score\n1#,1\n1#,2").expect(2, "line 3", "another score in line 2");
    from("a.csv", "id;score\n1#;0,5").expect(2, "line 2", "decimal point");
    from("a.csv", "id,score\n1#,1\n2#,n/a\n3#,2").expect(2, "line 3", "n/a");
    from("a.csv", "id,label\n1#,cat").expect(2, "the name label is taken");
    from("a.csv", "id,../up\n1#,1").expect(2, "'../up' must be of");
    from("a.csv", "name,score\n1#,1").expect(2, "a.csv", "id");
    from("a.csv", "id\n1#").expect(2, "no value to import");
    annotate("--from=" + folder.resolve("gone")).expect(2, "there is no table");
    annotate("--from=" + in).expect(2, "no record of an export");
    assertThat(files()).isEqualTo(before);
    from("a.csv", "id,score\n1#,1\n2#,n/a\n3#,2", "--columns=score:text")
        .expect(0, "score (text): 3 values");
  }

  @Test
  void anImportedCaptionInAFolderGivesWayOnlyToAnotherPersons() throws IOException {
    make(1, 2);
    Exported clips = export();
    Files.writeString(clips.file("1.y4m", "txt"), "mine");
    annotate("--from=" + clips.folder()).expect(0);
    export();
    from("later.csv", "id,caption\n1#,corrected").expect(0);
    assertThat(export().captions()).containsEntry("1.y4m", "corrected");

    from("other.csv", "id,caption\n2#,other", "--overwrite").expect(0, "take the place of all");
    assertThat(export().captions()).containsEntry("1.y4m", "corrected");
    annotate("--from=" + clips.folder()).expect(0);
    assertThat(written.column("edited_caption").values()).containsExactly("corrected", "other");
  }

  @Test
  void aCaptionThatComesBackUnchangedIsNoPersons() throws IOException {
    make(1, 2);
    try (CaptionServer server = new CaptionServer()) {
      annotate(server.flag("")).expect(0);
    }
    from("all.csv", "id,caption\n1#,grey 1\n2#,dark grey").expect(0, "2 values, of which 1 new");
    assertThat(written.column("edited_caption")).containsOnlyKeys("2.y4m");
  }

  @Test
  void aPersonsWorkInAnExportCountsEverywhereAndBeforeAnyModels() throws IOException {
    make(1, 2, 3, 4);
    Exported clips = export();
    Files.writeString(clips.file("1.y4m", "txt"), "mine\r\n");
    Files.delete(clips.file("2.y4m", "mp4"));
    annotate("--from=" + clips.folder())
        .expect(0, "edited_caption (text): 1 value", "deleted (number): 1 value");
    annotate("--from=" + clips.folder()).expect(0, "nothing to import");
    try (CaptionServer server = new CaptionServer()) {
      annotate(server.flag("")).expect(0, "Left out 1 clip marked as deleted");
      assertThat(server.greys).doesNotContain(2);
    }
    Files.writeString(in.resolve("1.txt"), "its video's");
    run("--refresh").expect(0);

    Map<String, String> expected = Map.of("1.y4m", "mine", "3.y4m", "grey 3", "4.y4m", "grey 4");
    Exported other = new Exported(folder.resolve("other"));
    Run.of("export", out, other.folder()).expect(0, "Left out 1 clip marked as deleted");
    assertThat(other.captions()).isEqualTo(export().captions()).isEqualTo(expected);
    from("back.csv", "id,deleted\n2#,0").expect(0);
    Run.of("export", out, other.folder()).expect(0, "Exported 4 clips");
  }

  @Test
  void aFolderOverrulesTheDatasetOnlyWhereItHasChanged() throws IOException {
    make(1, 2, 3, 4);
    Exported clips = export();
    Exported older = new Exported(folder.resolve("older"));
    Run.of("export", out, older.folder()).expect(0);
    Files.writeString(clips.file("1.y4m", "txt"), "first");
    Files.delete(clips.file("2.y4m", "mp4"));
    Files.delete(clips.file("3.y4m", "mp4"));
    annotate("--from=" + clips.folder()).expect(0);
    from("later.csv", "id,caption,deleted\n1#,corrected,\n2#,,0").expect(0);
    for (Exported each : List.of(clips, older)) {
      annotate("--from=" + each.folder()).expect(0, "nothing to import");
    }

    Run.of("export", out, clips.folder(), "--restoreDeleted").expect(0, "still marks 1 clip");
    annotate("--from=" + clips.folder()).expect(0, "deleted (number): 1 value");
    assertThat(written.column("deleted").values()).containsExactly(0.0, 0.0);
    assertThat(written.column("edited_caption").values()).containsExactly("corrected");
  }

  @Test
  void clipsThatARuleLeftOutAreNotDeletedAndKeepTheirEdits() throws IOException {
    make(1, 2, 3);
    annotate(BRIGHTNESS).expect(0);
    Exported clips = export();
    Path lines = clips.folder().resolve("metadata.jsonl");
    Files.write(
        lines,
        Files.readAllLines(lines).stream()
            .map(
                line ->
                    line.contains("1.y4m")
                        ? line.replace("\"prompt\":\"\"", "\"prompt\":\"mine\"")
                        : line)
            .toList());
    assertThat(export("--keep=brightness>50").captions()).containsOnlyKeys("3.y4m");

    annotate("--from=" + clips.folder()).expect(0);
    assertThat(out.resolve("columns/deleted")).doesNotExist();
    assertThat(written.column("edited_caption")).isEqualTo(Map.of("1.y4m", "mine"));
    assertThat(export().captions()).hasSize(3).containsEntry("1.y4m", "mine");
  }

  @Test
  void workOnFramesThatHaveSinceChangedIsNotTakenUnseen() throws IOException {
    make(1, 2);
    Exported clips = export("--mp4Quantizer=30");
    Files.writeString(clips.file("1.y4m", "txt"), "dark");
    Files.writeString(clips.file("2.y4m", "txt"), "dim");
    Files.write(in.resolve("1.y4m"), Packed.grey(12, 4));
    run("--refresh").expect(0);
    annotate("--from=" + clips.folder()).expect(0, "new frames for 1 clip");
    assertThat(written.column("edited_caption")).isEqualTo(Map.of("2.y4m", "dim"));

    Run.job(in, folder.resolve("twin"), CLIPS).expect(0);
    Run.of("annotate", folder.resolve("twin"), "--from=" + clips.folder())
        .expect(2, "another dataset");
    Path sorted =
        Files.createDirectory(clips.folder().resolve("good"))
            .resolve(clips.file("1.y4m", "mp4").getFileName());
    Files.move(clips.file("1.y4m", "mp4"), sorted);
    annotate("--from=" + clips.folder()).expect(2, "moved into a subfolder");
    Files.delete(sorted);
    Files.delete(clips.file("2.y4m", "mp4"));
    annotate("--from=" + clips.folder()).expect(2, "none of its MP4s");
  }

  @Test
  void anOverwriteDoesNotPutAMeasureInThePlaceOfAnImportedColumn() throws IOException {
    make(1);
    annotate(
            "--from="
                + Files.writeString(folder.resolve("mine.csv"), "id,motion\n1.y4m#c0v0p0,7\n"))
        .expect(0);
    run("--overwrite", "--measure=motion").expect(2, "values that you imported");
    assertThat(written.column("motion")).containsValue(7.0);
  }
}
