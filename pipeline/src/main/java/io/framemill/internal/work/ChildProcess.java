package io.framemill.internal.work;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.JobException;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.config.Settings;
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
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarOutputStream;

/** A second JVM that runs one task after another, so that a crash takes only that task with it. */
final class ChildProcess {
  private static final Duration START_TIME = Duration.ofMinutes(2);
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);
  private static final Queue<ChildProcess> IDLE = new ConcurrentLinkedQueue<>();

  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;

  /** Runs a task in an idle child, or in a new one. */
  static void run(Task<?, ?> task, int threads, Sink<Message> sink) throws IOException {
    try (ChildMemory.Lease room =
        ChildMemory.OF_MACHINE.take(
            ChildMemory.OF_MACHINE.heapMiB(task.settings()), task instanceof ResizeTask)) {
      ChildProcess idle = IDLE.poll();
      // A used child may die of what an earlier video did to it, so this video gets a second
      // chance.
      if (idle == null || !idle.serve(task, threads, sink, true)) {
        start(task.settings()).serve(task, threads, sink, false);
      }
    }
  }

  private static ChildProcess start(Settings settings) {
    try {
      return new ChildProcess(settings);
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
  private ChildProcess(Settings settings) throws IOException {
    Path folder = Files.createTempDirectory("framemill");
    Path socket = folder.resolve("socket");
    Path jar = folder.resolve("child.jar");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket)).configureBlocking(false);
      writeLauncherJar(jar);
      process =
          new ProcessBuilder(command(settings, jar, socket))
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

  private static List<String> command(Settings settings, Path jar, Path socket) {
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
    command.add("-Xmx" + ChildMemory.OF_MACHINE.heapMiB(settings) + "m");
    System.getProperties().stringPropertyNames().stream()
        .filter(
            key ->
                key.matches(
                    "(framemill|org\\.bytedeco|https?|javax\\.net\\.ssl)\\..*|java\\.io\\.tmpdir"))
        .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
    command.addAll(List.of("-cp", jar.toString(), ChildMain.class.getName(), socket.toString()));
    return command;
  }

  /** Returns false if the child died before it said anything, and {@code mayRetry} is set. */
  private boolean serve(Task<?, ?> task, int threads, Sink<Message> sink, boolean mayRetry)
      throws IOException {
    boolean reusable = false;
    try {
      Optional<Message> message = send(task, threads) ? receive() : Optional.empty();
      if (message.isEmpty() && mayRetry) {
        return false;
      }
      for (; message.orElse(null) instanceof Message.Product product; message = receive()) {
        sink.accept(product);
      }
      // After a timeout the child may still have a thread that is stuck.
      reusable =
          message
              .filter(
                  last ->
                      !(last instanceof Message.Failure failure
                          && failure.reason() == Reason.TIMEOUT))
              .isPresent();
      sink.accept(message.orElseGet(this::crash));
      return true;
    } finally {
      if (reusable) {
        IDLE.add(this);
      } else {
        process.destroyForcibly();
        replies.close();
      }
    }
  }

  private boolean send(Task<?, ?> task, int threads) {
    try {
      requests.writeInt(threads);
      requests.writeObject(task);
      requests.reset();
      requests.flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private Optional<Message> receive() throws IOException {
    try {
      Message message = readOrKill();
      while (message instanceof Message.Heartbeat) {
        message = readOrKill();
      }
      return Optional.of(message);
    } catch (ClosedByInterruptException e) {
      throw new InterruptedIOException("the job was stopped");
    } catch (IOException | ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  /** The child keeps the video's clock itself; this is for a child that is frozen as a whole. */
  private Message readOrKill() throws IOException, ClassNotFoundException {
    CompletableFuture<Boolean> frozen =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, MAX_SILENCE.toSeconds(), TimeUnit.SECONDS);
    Future<?> kill = frozen.thenRun(process::destroyForcibly);
    try {
      return (Message) replies.readObject();
    } finally {
      kill.cancel(false);
      frozen.cancel(false);
    }
  }

  private Message crash() {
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
