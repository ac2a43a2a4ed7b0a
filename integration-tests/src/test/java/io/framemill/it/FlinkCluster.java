package io.framemill.it;

import io.framemill.internal.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A JobManager and TaskManagers of a real Flink distribution, each in its own process. */
final class FlinkCluster implements AutoCloseable {
  /** More than a job has restarts, so that a lost TaskManager must count as one failure. */
  static final int SLOTS = 6;

  private static final String CONFIG =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      rest.server.max-content-length: 1073741824
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.numberOfTaskSlots: %d
      taskmanager.cpu.cores: 1
      taskmanager.memory.task.heap.size: 768m
      taskmanager.memory.task.off-heap.size: 512m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.managed.size: 384m
      taskmanager.memory.network.min: 384m
      taskmanager.memory.network.max: 384m
      taskmanager.memory.jvm-metaspace.size: 512m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      heartbeat.interval: 1000
      heartbeat.timeout: 15000
      io.tmp.dirs: %s
      """;

  private final Path home;
  private final Path folder;
  private final int restPort = Run.freePort();
  private final Process jobManager;
  private final List<Process> taskManagers = new ArrayList<>();

  FlinkCluster(Path home, Path folder) throws Exception {
    this.home = home;
    this.folder = folder;
    Files.writeString(
        folder.resolve("config.yaml"), CONFIG.formatted(Run.freePort(), restPort, SLOTS, folder));
    Files.writeString(
        folder.resolve("log4j2.properties"),
        "rootLogger.level=INFO\n"
            + "rootLogger.appenderRef.c.ref=c\n"
            + "appender.c.name=c\n"
            + "appender.c.type=Console\n");
    jobManager = start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
  }

  String master() {
    return "127.0.0.1:" + restPort;
  }

  /** Starts TaskManagers until so many live, as a supervisor such as Kubernetes does. */
  synchronized void keepAlive(int count) throws IOException {
    taskManagers.removeIf(process -> !process.isAlive());
    while (taskManagers.size() < count) {
      taskManagers.add(start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner"));
    }
  }

  void killOneTaskManager() throws InterruptedException {
    taskManagers.get(0).destroyForcibly().waitFor();
  }

  void killAllTaskManagers() {
    taskManagers.forEach(process -> process.destroyForcibly().onExit().join());
  }

  int slots() {
    try {
      return Json.MAPPER
          .readTree(URI.create("http://" + master() + "/overview").toURL())
          .path("slots-total")
          .asInt();
    } catch (IOException e) {
      return 0;
    }
  }

  private Process start(String main) throws IOException {
    Object[] opens =
        Stream.of("lang", "util", "net", "io", "nio", "util.concurrent", "util.concurrent.atomic")
            .map(name -> "--add-opens=java.base/java." + name + "=ALL-UNNAMED")
            .toArray();
    return new ProcessBuilder(
            Run.words(
                Run.JAVA,
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                opens,
                "-Dlog4j.configurationFile=" + folder.resolve("log4j2.properties"),
                "-cp",
                home + "/lib/*",
                main,
                "--configDir",
                folder))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(new File("target/flink-cluster.log")))
        .start();
  }

  @Override
  public void close() {
    Stream.concat(Stream.of(jobManager), taskManagers.stream())
        .forEach(process -> process.destroyForcibly().onExit().join());
  }
}
