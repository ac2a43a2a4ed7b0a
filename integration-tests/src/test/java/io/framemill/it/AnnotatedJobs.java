package io.framemill.it;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Makes a dataset of grey videos, each named by the number of its grey, and annotates it. */
abstract class AnnotatedJobs {
  static final Object[] CLIPS = {
    "--sampler=all", "--resize=fixed height=16 width=16", "--sidecars"
  };
  static final String BRIGHTNESS = "--measure=brightness";

  @TempDir Path folder;
  Path in;
  Path out;
  Written written;

  @BeforeEach
  void makeFolders() throws IOException {
    in = Files.createDirectory(folder.resolve("in"));
    out = folder.resolve("out");
    written = Written.at(out);
  }

  void greys(int... numbers) throws IOException {
    for (int number : numbers) {
      Files.write(in.resolve(number + ".y4m"), Packed.grey(number, 4));
    }
  }

  Run run(Object... flags) {
    return Run.job(in, out, CLIPS, flags);
  }

  void make(int... greys) throws IOException {
    greys(greys);
    run().expect(0);
  }

  Run annotate(Object... flags) {
    return Run.of("annotate", out, flags);
  }

  Exported export(Object... flags) {
    Run.of("export", out, folder.resolve("clips"), flags).expect(0);
    return new Exported(folder.resolve("clips"));
  }

  /** Returns the size and the time of each of the dataset's files. */
  List<FileInfo> files() throws IOException {
    List<FileInfo> files = new ArrayList<>();
    Storage.DEFAULT.list(out.toString(), Storage.ANY_DEPTH, files::add, any -> {});
    return files;
  }
}
