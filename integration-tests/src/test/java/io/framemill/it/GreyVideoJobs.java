package io.framemill.it;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs jobs on videos that {@link Packed#grey} made, and tells which of them each row has. */
abstract class GreyVideoJobs {
  private static final String FIRST = "--sampler=first-frame";

  @TempDir Path folder;
  Written written;

  Path write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), bytes);
  }

  /** Runs a job into a new dataset. */
  Run run(Object input, Object... flags) throws IOException {
    written = Written.at(Files.createTempDirectory(folder, "out"));
    return again(input, flags);
  }

  Run again(Object input, Object... flags) {
    return Run.job(input, written.dataset().root(), FIRST, flags);
  }

  /** Returns each row's video, the number of its grey, and any caption and label. */
  List<String> rows() throws IOException {
    return written.verified().rows().stream()
        .map(
            row ->
                Stream.of(
                        row.header().video().videoId(),
                        Math.round((row.pixels()[0] & 0xff) / 20f),
                        row.header().video().caption(),
                        row.header().video().label())
                    .filter(Objects::nonNull)
                    .map(String::valueOf)
                    .collect(joining(" ")))
        .toList();
  }
}
