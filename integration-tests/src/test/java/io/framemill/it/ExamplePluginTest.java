package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.row.Cells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example plugin as a stranger would, then runs it. */
class ExamplePluginTest {
  @TempDir static Path folder;
  private static Path jar;

  @BeforeAll
  static void build() throws Exception {
    String version = System.getProperty("framemill.version");
    Path repository = folder.resolve("repository");
    Map<String, String> installed =
        Map.of(
            "pom.xml", "framemill/V/framemill-V.pom",
            "spi/pom.xml", "framemill-spi/V/framemill-spi-V.pom",
            "spi/target/framemill-spi-V.jar", "framemill-spi/V/framemill-spi-V.jar",
            "spi/target/framemill-spi-V-tests.jar", "framemill-spi/V/framemill-spi-V-tests.jar");
    for (Map.Entry<String, String> file : installed.entrySet()) {
      Path target = repository.resolve("io/framemill/" + file.getValue().replace("V", version));
      Files.createDirectories(target.getParent());
      Files.copy(Run.ROOT.resolve(file.getKey().replace("V", version)), target);
    }
    // Offline, over this build's own downloads: the example pins the same versions.
    Path project = Run.ROOT.resolve("examples/sharpest-frames");
    Run.process(
            new ProcessBuilder(
                    Run.words(
                        "./mvnw",
                        "-B",
                        "-o",
                        "-f",
                        project,
                        "package",
                        "-Dmaven.repo.local=" + repository,
                        "-Dmaven.repo.local.tail=" + System.getProperty("framemill.repository")))
                .directory(Run.ROOT.toFile()))
        .expect(0, "Tests run: 8, Failures: 0");
    jar = project.resolve("target/sharpest-frames.jar");
  }

  @Test
  void runsOnTheDirectRunnerAndOnFlink() throws IOException {
    Object[] flags = {
      "--plugins=" + jar,
      "--sampler=sharpest",
      "--measure=mean-colour",
      "--resize=short-side size=16"
    };
    Run.job(Run.SAMPLES, folder.resolve("direct"), flags).expect(0, "3 ok");
    Run.job(Run.SAMPLES, folder.resolve("flink"), flags, "--runner=FlinkRunner").expect(0, "3 ok");
    Written direct = Written.at(folder.resolve("direct"));
    assertThat(Written.at(folder.resolve("flink")).verified().digest()).isEqualTo(direct.digest());
    assertThat(Arrays.stream(direct.rows().get(2).header().timestamps()).map(Math::floor).toArray())
        .containsExactly(0, 1, 2, 3, 4);
    assertThat(Cells.of(direct.rows().get(2)).get("colour").asText()).matches("#[0-9a-f]{6}");
    Run.of("plugins", "sharpest", "--plugins=" + jar.getParent())
        .expect(0, "seconds=1", jar.toString());
  }

  @Test
  void aJarInABucketLoadsToo() throws IOException {
    try (FakeStorage storage = new FakeStorage()) {
      storage.put("jars/sharpest.jar", Files.readAllBytes(jar));
      Run.of("plugins", "--plugins=gs://bkt/jars", storage.flag()).expect(0, "[sharpest.jar]");
    }
  }

  @Test
  void twoPluginsOfOneNameOrAJarWithNoneAreRefused() throws IOException {
    Path twin = Files.copy(jar, folder.resolve("twin.jar"));
    Run.of("plugins", "--plugins=" + jar + "," + twin)
        .expect(2, "two samplers are named 'sharpest'", jar.toString(), twin.toString());
    Path empty = folder.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(empty), new java.util.jar.Manifest()).close();
    Run.of("plugins", "--plugins=" + empty).expect(2, empty + " registers no plugin");
  }
}
