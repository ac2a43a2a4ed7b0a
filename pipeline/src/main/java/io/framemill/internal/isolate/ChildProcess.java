package io.framemill.internal.isolate;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.JobException;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.spi.Reason;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.StandardProtocolFamily;
import java.net.URLClassLoader;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarOutputStream;

/** A second JVM that runs one task after another, so that a crash takes only that task with it. */
final class ChildProcess {
  private static final Duration START_TIME = Duration.ofMinutes(2);
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);

  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;

  static ChildProcess start(int heapMiB) {
    try {
      return new ChildProcess(heapMiB);
    } catch (IOException e) {
      throw new JobException(
          "a child process for reading videos did not start ("
              + Words.cause(e)
              + "); "
              + Words.temporaryFolderAdvice(),
          e);
    }
  }

  /** Replies come over a socket, because plugins and crash reports write to standard output. */
  private ChildProcess(int heapMiB) throws IOException {
    Path folder = Files.createTempDirectory("framemill");
    Path socket = folder.resolve("socket");
    Path jar = folder.resolve("child.jar");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket)).configureBlocking(false);
      writeLauncherJar(jar);
      process =
          new ProcessBuilder(command(heapMiB, jar, socket))
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      requests = new ObjectOutputStream(process.getOutputStream());
      replies =
          new ObjectInputStream(
              new BufferedInputStream(Channels.newInputStream(accept(server)), 1 << 16));
    } finally {
      for (Path path : List.of(socket, jar, folder)) {
        Files.deleteIfExists(path);
      }
    }
  }

  private SocketChannel accept(ServerSocketChannel server) throws IOException {
    long deadline = System.nanoTime() + START_TIME.toNanos();
    while (process.isAlive() && System.nanoTime() < deadline) {
      SocketChannel connection = server.accept();
      if (connection != null) {
        return connection;
      }
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
    process.destroyForcibly();
    throw new JobException(
        "a child process for reading videos did not start; its error is on this worker's standard"
            + " error");
  }

  /**
   * Names the class path in a manifest, because Flink keeps jars in folders with colons in them.
   */
  private static void writeLauncherJar(Path jar) throws IOException {
    List<Path> classPath = new ArrayList<>();
    // A cluster keeps a job's jars in a class loader of their own.
    for (ClassLoader loader = ChildProcess.class.getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader jars) {
        Arrays.stream(jars.getURLs())
            .map(url -> LocalPaths.path("file:" + url.getPath()))
            .forEach(classPath::add);
      }
    }
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .forEach(classPath::add);
    var manifest = new java.util.jar.Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            classPath.stream().map(entry -> entry.toUri().toString()).collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }

  private static List<String> command(int heapMiB, Path jar, Path socket) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "--enable-native-access=ALL-UNNAMED",
                "-Xms64m"));
    command.add("-Xmx" + heapMiB + "m");
    System.getProperties().stringPropertyNames().stream()
        .filter(
            key ->
                key.matches(
                    "(framemill|aws|org\\.bytedeco|https?|javax\\.net\\.ssl)\\..*|java\\.io\\.tmpdir|user\\.home"))
        .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
    // By this, a decoder's limits can hold for all children together.
    command.add("-Dframemill.parent=" + ProcessHandle.current().pid());
    command.addAll(List.of("-cp", jar.toString(), ChildMain.class.getName(), socket.toString()));
    return command;
  }

  /** Returns how a task ended; nothing if the child died before it handed anything over. */
  Optional<Message> run(ChildMain.Assignment<?> assignment, Sink<Object> products)
      throws IOException {
    boolean gaveProducts = false;
    send(assignment);
    for (Optional<Object> said = receive(); said.isPresent(); said = receive()) {
      if (Message.endsTask(said.get())) {
        return said.map(Message.class::cast);
      }
      gaveProducts |= !(said.get() instanceof Message.Heartbeat);
      products.accept(said.get());
    }
    return gaveProducts ? Optional.of(crash()) : Optional.empty();
  }

  void send(Object request) {
    try {
      requests.writeObject(request);
      requests.reset();
      requests.flush();
    } catch (IOException e) {
      // The next read finds it dead.
      process.destroyForcibly();
    }
  }

  void kill() {
    process.destroyForcibly();
    try {
      replies.close();
    } catch (IOException e) {
      // Nothing more was wanted of it.
    }
  }

  private Optional<Object> receive() throws IOException {
    try {
      return Optional.of(readOrKill());
    } catch (ClosedByInterruptException e) {
      throw new InterruptedIOException("the job was stopped");
    } catch (IOException | ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  /** The child keeps the video's clock itself; this is for a child that is frozen as a whole. */
  private Object readOrKill() throws IOException, ClassNotFoundException {
    CompletableFuture<Boolean> frozen =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, MAX_SILENCE.toSeconds(), TimeUnit.SECONDS);
    Future<?> kill = frozen.thenRun(process::destroyForcibly);
    try {
      return replies.readObject();
    } finally {
      kill.cancel(false);
      frozen.cancel(false);
    }
  }

  Message crash() {
    int status =
        process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join().isAlive()
            ? -1
            : process.exitValue();
    return new Message.Failure(
        Reason.CRASHED,
        "it killed the process that read it (exit status "
            + status
            + "); encode it again, or try another --decoder with --retryFailed");
  }
}
