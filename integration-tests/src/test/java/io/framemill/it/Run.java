package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.Main;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plan.JobSpec;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A finished command, in this process or another, and ways to look at what it wrote. */
record Run(int status, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("framemill.root"));
  static final Path SAMPLES = ROOT.resolve("samples");
  static final Path VIDEOS = ROOT.resolve("plugins/src/test/resources/videos");
  static final String SMALL = "--recipe=vjepa2 frames=4 crop=28";

  /** For a job in which many videos are meant to fail. It turns other guards off too. */
  static final String MAY_FAIL = "--maxFailedFraction=1";

  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  static List<String> words(Object... words) {
    return Arrays.stream(words)
        .flatMap(
            word ->
                word instanceof Object[] many ? words(many).stream() : Stream.of(word.toString()))
        .toList();
  }

  static JobSpec spec(Object... flags) {
    return Flags.parse(new RunFlags(), words(flags)).job();
  }

  static Run of(Object... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            words(words), new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a job with the default guards, and with the DirectRunner's own checks on. */
  static Run job(Object input, Object output, Object... flags) {
    boolean direct = words(flags).stream().noneMatch(flag -> flag.startsWith("--runner"));
    Object[] checks =
        direct
            ? new Object[] {"--enforceImmutability=true", "--enforceEncodability=true"}
            : new Object[0];
    return of("run", "--input=" + input, "--output=" + output, checks, flags);
  }

  static Run process(ProcessBuilder command) throws IOException, InterruptedException {
    Path out = Files.createTempFile("framemill", ".out");
    Path err = Files.createTempFile("framemill", ".err");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", command.command()).isTrue();
      return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** Returns the product's class path, which is that of the tests without them. */
  static Stream<String> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.contains("integration-tests"));
  }

  /** Returns a JVM with the product's class path. */
  static ProcessBuilder java(Object... words) {
    return new ProcessBuilder(
        words(
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-cp",
            classPath().collect(joining(File.pathSeparator)),
            words));
  }

  /** Returns the command in a JVM of its own, without the cluster runners, which slow its start. */
  static ProcessBuilder command(Object... words) throws IOException {
    Path target = ROOT.resolve("target");
    String classPath =
        Stream.of(
                ("lib/framemill-pipeline.jar:"
                        + Files.readString(target.resolve("lib/framemill-pipeline.classpath"))
                            .strip())
                    .split(":"))
            .map(jar -> target.resolve(jar).toString())
            .collect(joining(File.pathSeparator));
    return new ProcessBuilder(
        words(
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            classPath,
            Main.class.getName(),
            words));
  }

  Run expect(int expected, String... phrases) {
    assertThat(status).as("the exit status, after:%n%s%s", out, err).isEqualTo(expected);
    Arrays.stream(phrases).forEach(phrase -> assertThat(out + err).contains(phrase));
    return this;
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      assertThat(tries).as("tries while waiting for " + what).isLessThan(12_000);
      Thread.sleep(20);
    }
  }
}
