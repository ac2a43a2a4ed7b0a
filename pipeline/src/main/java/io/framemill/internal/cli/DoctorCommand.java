package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import io.framemill.internal.config.PluginJars;
import io.framemill.internal.config.Settings;
import io.framemill.internal.input.Entry;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.work.Piece;
import io.framemill.internal.work.RowTask;
import io.framemill.internal.work.Served;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** {@code framemill doctor}: what this machine can do, and whether its GPU agrees with its CPU. */
final class DoctorCommand {
  private static final String CPU = "ffmpeg";
  private static final String GPU = "nvdec";

  /** The checksum of all frames of a video, and how long they took. */
  private record Reading(long checksum, long frames, double seconds) {
    String speed() {
      return String.format(Locale.ROOT, "%.0f frames/s", frames / seconds);
    }
  }

  private DoctorCommand() {}

  static int run(Flags flags, PrintStream out) throws IOException {
    flags.allowOnly(Flags.withCommon(Flag.PLUGINS.key(), Flag.DECODER.key()));
    Runtime runtime = Runtime.getRuntime();
    out.printf("framemill %s%n", Version.CURRENT);
    out.printf(
        "java      %s (%s) on %s %s%n",
        Runtime.version(),
        System.getProperty("java.vendor"),
        System.getProperty("os.name"),
        System.getProperty("os.arch"));
    out.printf(
        "machine   %s, heap up to %s%n",
        Words.count(runtime.availableProcessors(), "core"), Words.bytes(runtime.maxMemory()));
    Catalog catalog = Catalog.with(PluginJars.of(flags));
    out.printf(
        "plugins   %s%n",
        Catalog.KINDS.stream()
            .map(kind -> Words.count(catalog.all(kind).size(), Catalog.word(kind)))
            .collect(joining(", ")));
    Set<String> usable = new HashSet<>();
    boolean linked = true;
    for (DecoderFactory factory : catalog.all(DecoderFactory.class)) {
      try {
        if (factory.parameters().stream().noneMatch(Parameter::required)
            && describe(catalog, factory.name(), out)) {
          usable.add(factory.name());
        }
      } catch (LinkageError e) {
        out.printf("decoder   %s: cannot run: %s%n", factory.name(), Failure.of(e).message());
        linked = false;
      }
    }
    if (!linked) {
      return CommandLine.FAILED;
    }
    String other = flags.find(Flag.DECODER.key()).orElse(GPU);
    if (!usable.contains(other)) {
      out.println("There is no " + other + " to compare with the CPU.");
      return usable.contains(CPU) && flags.find(Flag.DECODER.key()).isEmpty()
          ? CommandLine.DONE
          : CommandLine.FAILED;
    }
    boolean same = true;
    for (String input :
        flags.operands().isEmpty()
            ? List.of(System.getProperty("framemill.home", ".") + "/samples")
            : flags.operands()) {
      List<Entry> videos = new ArrayList<>();
      Inputs.read(InputSpec.of(flags.withDefault(Flag.INPUT, input)), note -> {}, videos::add);
      for (Entry video : videos) {
        same &= compare(flags, video, other, out);
      }
    }
    return same ? CommandLine.DONE : CommandLine.FAILED;
  }

  private static boolean describe(Catalog catalog, String name, PrintStream out) {
    Decoder decoder =
        DecoderChain.of(catalog, List.of(new Spec(name, Map.of()))).decoders().get(0).instance();
    Optional<String> missing = decoder.missingRequirement();
    Map<String, String> facts = new TreeMap<>(decoder.describe());
    out.printf(
        "decoder   %s: %s%n", name, missing.map(lack -> "cannot run: " + lack).orElse("ready"));
    facts.forEach((key, value) -> out.printf("            %s: %s%n", key, value));
    return missing.isEmpty();
  }

  /** Returns false only if both decoders read the video, and gave other bytes. */
  private static boolean compare(Flags flags, Entry video, String other, PrintStream out)
      throws IOException {
    try {
      // Once before the clock runs, so that neither side pays for the index or for loading code.
      read(flags, video, other);
      Reading cpu = read(flags, video, CPU);
      Reading gpu = read(flags, video, other);
      boolean same = cpu.checksum == gpu.checksum && cpu.frames == gpu.frames;
      out.printf(
          "%s: bytes %s; %s %s, %s %s%n",
          video.id(), same ? "match" : "DIFFER", CPU, cpu.speed(), other, gpu.speed());
      return same;
    } catch (VideoException e) {
      out.printf("%s: not compared: %s%n", video.id(), e.getMessage());
      return true;
    }
  }

  private static Reading read(Flags flags, Entry video, String decoder)
      throws VideoException, IOException {
    Settings settings = Settings.of(flags.with(Flag.DECODER, decoder).with(Flag.SAMPLER, "all"));
    CRC32C checksum = new CRC32C();
    long start = System.nanoTime();
    try (Supervisor supervisor = new Supervisor(false)) {
      Served served =
          supervisor.run(
              new RowTask(Piece.whole(video), settings), row -> checksum.update(row.pixels()));
      return new Reading(
          checksum.getValue(), served.framesDecoded(), (System.nanoTime() - start) / 1e9);
    }
  }
}
