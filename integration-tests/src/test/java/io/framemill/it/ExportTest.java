package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.FolderLock;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Storage;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An exported folder as a place to work in. */
class ExportTest {
  private static final Object[] FLAGS = {
    "--sampler=all", "--resize=fixed height=16 width=16", "--encoding=mp4", "--sidecars"
  };

  @TempDir Path folder;
  private Path in;
  private Path set;
  private Exported clips;

  @BeforeEach
  void setUp() throws IOException {
    in = Files.createDirectory(folder.resolve("in"));
    set = folder.resolve("set");
    clips = new Exported(folder.resolve("clips"));
    add("a", 1, "one");
    add("b", 2, "two");
    add("c", 3, "three");
    run().expect(0);
    export().expect(0, "Exported 3 clips");
  }

  private void add(String name, int grey, String caption) throws IOException {
    Files.write(in.resolve(name + ".y4m"), Packed.grey(grey));
    Files.writeString(in.resolve(name + ".txt"), caption);
  }

  private Run run(Object... flags) {
    return Run.job(in, set, FLAGS, flags);
  }

  private Run export(Object... flags) {
    return Run.of("export", set, clips.folder(), flags);
  }

  private Path file(String name, String extension) {
    return clips.file(name + ".y4m", extension);
  }

  private void removeAll(Path tree) throws IOException {
    try (Stream<Path> files = Files.walk(tree)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  private void editMetadata(String from, String to) throws IOException {
    Path metadata = clips.folder().resolve("metadata.jsonl");
    Files.writeString(metadata, Files.readString(metadata).replace(from, to));
  }

  @Test
  void editsAndDeletionsStayWhileTheRestFollowsTheDataset() throws IOException {
    Files.writeString(file("a", "txt"), "\uFEFFone, corrected\r\n");
    Files.delete(file("b", "mp4"));
    Files.writeString(file("c", "txt"), "three\n");
    Files.setLastModifiedTime(file("c", "mp4"), FileTime.fromMillis(1000));
    add("a", 1, "one again");
    add("c", 3, "three again");
    add("d", 4, "four");
    run("--refresh").expect(0);

    for (int again = 0; again < 2; again++) {
      export().expect(0, "Exported 3 clips", "1 edited caption, 1 deleted clip");
      assertThat(clips.captions().values())
          .containsExactly("one, corrected", "three again", "four");
    }
    assertThat(Files.getLastModifiedTime(file("c", "mp4")).toMillis()).isEqualTo(1000);

    Files.delete(file("a", "txt"));
    export("--restoreDeleted").expect(0);
    assertThat(clips.captions().values())
        .containsExactly("one again", "two", "three again", "four");
  }

  @Test
  void ofClipsThatLeftTheDatasetOnlyUnchangedFilesGo() throws IOException {
    Files.writeString(file("a", "txt"), "mine");
    Files.writeString(file("b", "mp4"), "trimmed");
    Path lookalike = Files.writeString(file("x", "txt"), "not from an export");
    for (String name : List.of("a", "b", "c")) {
      Files.move(in.resolve(name + ".y4m"), folder.resolve(name + ".y4m"));
    }
    add("d", 4, "four");
    run("--prune").expect(0);

    export().expect(0, "Removed 3 files", file("a", "txt").getFileName().toString());
    assertThat(clips.captions()).containsOnlyKeys("b.y4m", "d.y4m");
    assertThat(lookalike).exists();

    Files.move(folder.resolve("a.y4m"), in.resolve("a.y4m"));
    run().expect(0);
    export().expect(0);
    assertThat(clips.captions()).containsEntry("a.y4m", "mine");
  }

  @Test
  void aCaptionMayBeEditedInTheMetadataAndKeysAddedThere() throws IOException {
    editMetadata("\"prompt\":\"one\"", "\"prompt\":\"first\",\"rating\":5");
    export().expect(0, "1 edited caption", "Yours is kept as");
    editMetadata("\"prompt\":\"first\"", "\"prompt\":\"second\"");
    export().expect(0, "1 edited caption");

    assertThat(clips.captions().values()).containsExactly("second", "two", "three");
    assertThat(clips.lines()).filteredOn(line -> line.has("rating")).hasSize(1);
    assertThat(export().out()).doesNotContain("Yours is kept");
  }

  @Test
  void anAddedKeyComesBackWithItsClipUntilItIsRemoved() throws IOException {
    editMetadata("\"prompt\":\"one\"", "\"prompt\":\"one\",\"rating\":5");
    for (String name : List.of("a", "b")) {
      Files.delete(in.resolve(name + ".y4m"));
      run("--prune").expect(0);
      export().expect(0);
    }
    add("a", 1, "one");
    run().expect(0);
    export().expect(0);
    assertThat(clips.lines()).filteredOn(line -> line.has("rating")).hasSize(1);
    editMetadata(",\"rating\":5", "");
    export().expect(0);
    assertThat(clips.lines()).noneMatch(line -> line.has("rating"));
  }

  @Test
  void aPersonsWorkFollowsAVideoThatIsRenamed() throws IOException {
    Files.writeString(file("a", "txt"), "mine");
    Files.delete(file("b", "mp4"));
    Files.delete(in.resolve("a.y4m"));
    Files.delete(in.resolve("b.y4m"));
    add("x", 1, "one");
    add("y", 2, "two");
    run("--prune").expect(0);

    for (int again = 0; again < 2; again++) {
      export().expect(0, "1 edited caption, 1 deleted clip");
      assertThat(clips.captions()).isEqualTo(Map.of("c.y4m", "three", "x.y4m", "mine"));
    }
  }

  @Test
  void aCopyOfTheDatasetIsAnotherOnceItDiffers() throws IOException {
    Path original = set;
    set = folder.resolve("copy");
    Written.copy(original, set);
    Files.delete(in.resolve("a.y4m"));
    run("--prune").expect(0);

    export().expect(2, "a copy with other rows");
    Files.move(original, folder.resolve("backup"));
    export().expect(0, "Exported 2 clips");
  }

  @Test
  void anotherDatasetIsRefusedUntilTheFolderIsEmptied() throws IOException {
    Path other = folder.resolve("other");
    Run.job(in, other, FLAGS).expect(0);
    Run.of("export", other, clips.folder()).expect(2, "another dataset, which was in " + set);

    for (File file : clips.folder().toFile().listFiles(File::isFile)) {
      Files.delete(file.toPath());
    }
    Run.of("export", other, clips.folder()).expect(0, "Exported 3 clips");
  }

  @Test
  void aDatasetThatWasMadeAgainMayAdoptTheFolderWithItsEdits() throws IOException {
    Files.writeString(file("a", "txt"), "mine");
    Files.delete(file("b", "mp4"));
    removeAll(set);
    run().expect(0);

    export().expect(2, "--adopt");
    export("--adopt").expect(0);
    export().expect(0, "1 edited caption, 1 deleted clip");
  }

  @Test
  void aDatasetThatIsMovedOrOverwrittenKeepsItsFolder() throws IOException {
    Files.writeString(file("a", "txt"), "mine");
    set = Files.move(set, folder.resolve("moved"));
    run("--overwrite", "--resize=fixed height=32 width=32").expect(0);

    export().expect(0, "new frames for 1 clip that you edited");
    assertThat(clips.captions().values()).containsExactly("mine", "two", "three");
    assertThat(clips.lines()).allMatch(line -> line.get("height").asInt() == 32);
  }

  @Test
  void theDatasetsOwnVideosAreNeverRemoved() throws IOException {
    Run.job(clips.folder(), set, FLAGS, "--overwrite").expect(0);
    export().expect(0);
    assertThat(List.of(file("a", "mp4"), file("a", "txt"))).allMatch(Files::exists);
  }

  @Test
  void anEmptyDatasetEmptiesNothing() throws IOException {
    Written.at(set).dataset().remove(Dataset.Folder.DATA, any -> true);
    Run.job(Written.manifest(folder, "gone.mp4"), set, FLAGS).expect(1);
    export().expect(1, "has no clip");
    assertThat(clips.captions()).hasSize(3);
  }

  @Test
  void anEmptyCaptionIsCountedAndAKilledExportsDraftGoes() throws IOException {
    Path scratch = clips.folder().resolve(".framemill/tmp");
    add("a", 1, "");
    run("--refresh").expect(0);

    try (Draft killed =
        Storage.DEFAULT.draft(
            file("a", "mp4").toString(), scratch.toString(), Draft.Mode.REPLACE)) {
      export().expect(0, "the caption is empty for 1 clip");
      assertThat(scratch).isEmptyDirectory();
    }
    assertThat(clips.captions()).containsEntry("a.y4m", "");
  }

  @Test
  void staleVideosAreNamed() throws IOException {
    add("b", 5, "two");
    run().expect(1);
    export().expect(0, "stale for 1 video", "'b.y4m'");
  }

  @Test
  void aCaptionThatIsNotUtf8IsNamedAndStays() throws IOException {
    Files.writeString(file("a", "txt"), "café", ISO_8859_1);
    export().expect(2, file("a", "txt") + " is not UTF-8");
    assertThat(file("a", "txt")).content(ISO_8859_1).isEqualTo("café");
  }

  @Test
  void aFolderWithoutAJournalIsAdoptedByItsOwnDatasetAlone() throws IOException {
    removeAll(clips.folder().resolve(".framemill"));
    Files.writeString(file("a", "txt"), "mine");
    Files.delete(file("b", "mp4"));
    Run.job(in, folder.resolve("other"), FLAGS, "--resize=fixed height=32 width=32").expect(0);
    Run.of("export", folder.resolve("other"), clips.folder()).expect(2, "is not from an export of");
    assertThat(clips.folder().resolve(".framemill")).doesNotExist();

    export().expect(0, "1 edited caption, 1 deleted clip");
    add("c", 3, "three again");
    run("--refresh").expect(0);
    export().expect(0);
    assertThat(clips.captions().values()).containsExactly("mine", "three again");
  }

  @Test
  void aSecondExportAtOnceIsRefused() throws IOException {
    try (Closeable first =
        FolderLock.acquire(Storage.DEFAULT, clips.folder() + "/.framemill", "")) {
      export().expect(2, "another export is writing");
    }
    try (FakeS3 s3 = new FakeS3()) {
      Supplier<Run> export = () -> Run.of("export", set, "s3://bkt/clips", s3.flag());
      AtomicBoolean overtaken = new AtomicBoolean();
      CompletableFuture<Run> second = new CompletableFuture<>();
      s3.beforeWrite =
          key -> {
            if (key.contains("/journal/") && !overtaken.getAndSet(true)) {
              second.complete(export.get());
            }
          };
      export.get().expect(2, "another export is writing");
      second.join().expect(0, "Exported 3 clips");
    }
  }

  /** Each change to a store is atomic, so the states between them are all that a kill can leave. */
  @Test
  void whatAKilledExportDidIsNotTakenForAPersonsWork() throws IOException {
    try (FakeS3 s3 = new FakeS3()) {
      Supplier<Run> export = () -> Run.of("export", set, "s3://bkt/clips", s3.flag());
      export.get().expect(0);
      add("a", 5, "interim");
      add("d", 4, "interim");
      Files.delete(in.resolve("b.y4m"));
      run("--refresh", "--prune").expect(0);
      List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
      s3.afterChange = () -> states.add(new TreeMap<>(s3.objects));
      export.get().expect(0);
      add("a", 6, "one");
      add("b", 2, "two");
      add("d", 7, "four");
      run("--refresh").expect(0);

      assertThat(states).hasSizeGreaterThan(10);
      for (Map<String, FakeS3.Stored> state : states) {
        clips = new Exported(FakeS3.restore(state, folder).resolve("clips"));
        assertThat(export().expect(0).out()).doesNotContain("Kept", "may be your work");
        assertThat(clips.captions().values()).containsExactly("one", "two", "three", "four");
      }
    }
  }
}
