package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.Main;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive and its launcher, outside the checkout. */
class DistributionTest {
  @TempDir static Path shared;
  private static Path home;
  private static Path launcher;

  @TempDir Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    String name = "framemill-" + System.getProperty("framemill.version");
    Path archive = Run.ROOT.resolve("target/" + name + ".tar");
    assumeTrue(System.getProperty("quick") == null, "a quick build makes no archive");
    Path spaced = Files.createDirectory(shared.resolve("my tools"));
    Run.process(new ProcessBuilder(Run.words("tar", "-xf", archive, "-C", spaced))).expect(0);
    home = spaced.resolve(name);
    launcher =
        Files.createSymbolicLink(
            shared.resolve("fm"), shared.relativize(home.resolve("bin/framemill")));
  }

  private ProcessBuilder launch(Object... words) {
    ProcessBuilder command =
        new ProcessBuilder(Run.words(launcher, words)).directory(folder.toFile());
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "XDG_CACHE_HOME",
                shared.resolve("cache").toString(),
                "LC_ALL",
                "C"));
    return command;
  }

  @Test
  void runsTheMainJobThroughALinkUnderAnyLocaleWithCondaActive() throws Exception {
    Path conda = Files.createDirectories(folder.resolve("conda/lib")).getParent();
    Files.createDirectories(conda.resolve("conda-meta"));
    for (String library :
        List.of(
            "libavutil.so.60", "libavcodec.so.62", "libopencv_core.so.414", "libopenblas.so.0")) {
      Files.writeString(conda.resolve("lib").resolve(library), "no library");
    }
    Path videos = Files.createDirectory(folder.resolve("videos"));
    Files.copy(home.resolve("samples/zoom.mp4"), LocalPaths.path(videos + "/日本 [1] #%20.mp4"));
    Files.copy(
        home.resolve("samples/zoom.mp4"), LocalPaths.path("file://" + videos + "/caf%E9.mp4"));
    ProcessBuilder command = launch("run", "--input=videos", "--output=out", "--recipe=vjepa2");
    command.environment().put("CONDA_PREFIX", conda.toString());
    command
        .environment()
        .merge(
            "PATH",
            Files.createDirectory(conda.resolve("bin")) + ":",
            (path, first) -> first + path);
    Run.process(command).expect(0, "2 videos: 2 ok");
    assertThat(Written.at(folder.resolve("out")).verified().ledger())
        .containsOnlyKeys("日本 [1] #%20.mp4", "caf%E9.mp4");
    assertThat(
            Run.process(launch("run", "--input=videos", "--output=out", "--recipe=sam3"))
                .expect(2)
                .err()
                .lines())
        .hasSize(1);
  }

  @Test
  void videosThatKillTheProcessFailAloneInEitherStep() throws Exception {
    Path videos =
        Written.manifest(
            folder,
            "trap://halt/-1",
            "trap://halt/5",
            "trap://none/0",
            home.resolve("samples/zoom.mp4"));
    Run.process(
            launch(
                "run",
                "--input=" + videos,
                "--output=out",
                Run.SMALL,
                "--maxFailedFraction=1",
                "--plugins=" + Traps.jar(folder.resolve("traps.jar"))))
        .expect(0, "2 ok, 2 failed");
    assertThat(Written.at(folder.resolve("out")).verified().statuses())
        .containsEntry("trap://halt/-1", "failed crashed")
        .containsEntry("trap://halt/5", "failed crashed");
  }

  @Test
  void aKilledRunFreesItsFolderAndLosesNothing() throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    Path videos =
        Written.manifest(
            folder,
            "trap://hang/0" + armed,
            IntStream.range(0, 20).mapToObj(n -> "trap://none/" + n).toArray());
    Object[] words = {
      "run",
      "--input=" + videos,
      "--output=out",
      Run.SMALL,
      "--targetParallelism=3",
      "--plugins=" + Traps.jar(folder.resolve("traps.jar"))
    };
    Written written = Written.at(folder.resolve("out"));
    Process first = launch(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    Run.await("some shards", () -> written.shards().size() >= 4);
    Run.process(launch(words)).expect(2, "another run is writing");
    List<ProcessHandle> jvms = first.descendants().toList();
    first.destroyForcibly();
    Run.await(
        "the JVM to follow its launcher",
        () -> jvms.stream().noneMatch(jvm -> jvm.info().command().isPresent()));
    List<FileInfo> kept = written.shards();
    Files.delete(armed);
    Run.process(launch(words)).expect(0, "21 videos: 21 ok");
    assertThat(written.verified().rows()).hasSize(21);
    assertThat(written.shards()).containsAll(kept);
  }

  @Test
  void anUnreadableSubfolderGetsALedgerLine() throws Exception {
    Path locked = Files.createDirectories(folder.resolve("videos/private"));
    Files.copy(home.resolve("samples/zoom.mp4"), locked.resolveSibling("a.mp4"));
    Files.setPosixFilePermissions(locked, Set.of());
    ProcessBuilder command =
        launch("run", "--input=videos", "--output=out", Run.SMALL, "--maxFailedFraction=1");
    if (Files.isReadable(locked)) {
      assumeTrue(Files.exists(Path.of("/usr/bin/setpriv")), "root reads everything");
      command.command(
          Run.words(
              "setpriv",
              "--bounding-set=-dac_override,-dac_read_search",
              command.command().toArray()));
    }

    Run.process(command).expect(0, "permission denied");
    assertThat(Written.at(folder.resolve("out")).verified().statuses())
        .isEqualTo(Map.of("a.mp4", "ok", "private/*", "failed io"));
  }

  /** A limit on the size of files stands in for a full disk. */
  @ParameterizedTest
  @CsvSource({
    "run, java.io.tmpdir, 100",
    "run, org.bytedeco.javacpp.cachedir, 2000",
    "doctor, org.bytedeco.javacpp.cachedir, 2000"
  })
  void aFolderTooFullForTheNativeLibrariesIsNamed(String command, String property, int kibibytes)
      throws Exception {
    Path full = Files.createDirectory(folder.resolve("full"));
    Object[] flags =
        command.equals("run")
            ? new Object[] {
              "--input=" + Run.SAMPLES, "--output=" + folder.resolve("out"), Run.SMALL
            }
            : new Object[0];
    List<String> java =
        Run.java("-D" + property + "=" + full, Main.class.getName(), command, flags).command();

    Run run =
        Run.process(
            new ProcessBuilder(
                Run.words("bash", "-c", "ulimit -f $0 && exec \"$@\"", kibibytes, java.toArray())));
    run.expect(1, "make room", full.toString(), "-D" + property);
    assertThat(run.out() + run.err()).doesNotContain("UnsatisfiedLinkError");
  }

  /** The launcher's class path lacks the gRPC and telemetry jars that Google's client names. */
  @Test
  void cloudStorageWorksWithTheJarsOfALocalRun() throws Exception {
    assertThat(home.resolve("lib/framemill-pipeline.classpath"))
        .content()
        .doesNotContain("conscrypt", "grpc-netty", "opentelemetry-sdk");
    try (FakeStorage storage = new FakeStorage()) {
      byte[] video = Files.readAllBytes(home.resolve("samples/zoom.mp4"));
      for (String name : List.of("sound", "flaky", "forbidden")) {
        storage.put("in/" + name + ".mp4", video);
      }
      storage.putZipped("in/zipped.mp4", video);
      storage.fail("in/flaky.mp4", 503, FakeStorage.CUT, 500);
      storage.fail("in/forbidden.mp4", 403, 403);
      for (String flag : List.of("--seed=0", "--overwrite")) {
        Run.process(
                launch(
                    "run",
                    "--input=gs://bkt/in",
                    "--output=gs://bkt/out",
                    "--recipe=sam3 size=160",
                    "--maxFailedFraction=1",
                    storage.flag(),
                    flag))
            .expect(0, "3 ok, 1 failed", "Cloud Storage answered 403");
      }
      Run.process(launch("verify", "gs://bkt/out", storage.flag())).expect(0, "is sound");
    }
  }
}
