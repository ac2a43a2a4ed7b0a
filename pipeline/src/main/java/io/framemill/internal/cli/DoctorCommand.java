package io.framemill.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.clip.ClipReader;
import io.framemill.internal.clip.ClipSettings;
import io.framemill.internal.clip.DecodeReport;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.plugin.PluginJars;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    customSynopsis = "framemill doctor [VIDEO...] [FLAGS]",
    description = "Checks Java, codecs and plugins, and that a GPU agrees with the CPU.")
final class DoctorCommand implements Cli.Action {
  private static final String CPU = "ffmpeg";
  private static final String GPU = "nvdec";

  /** The checksum of all frames of a video, and how long they took. */
  private record Reading(long checksum, long frames, double seconds) {
    String speed() {
      return String.format(Locale.ROOT, "%.0f frames/s", frames / seconds);
    }
  }

  @Option(
      names = "--decoder",
      paramLabel = "NAME",
      description = "The decoder to compare with the CPU; else nvdec.")
  @Nullable String decoder;

  @Option(names = "--plugins", paramLabel = "JARS", description = ClipFlags.PLUGINS_HELP)
  @Nullable String plugins;

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException {
    List<String> inputs = common.operands();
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
    Catalog catalog = Catalog.with(PluginJars.of(common.storage(), plugins));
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
        out.printf("decoder   %s: cannot run: %s%n", factory.name(), ErrorMessage.of(e).message());
        linked = false;
      }
    }
    if (!linked) {
      return Cli.FAILED;
    }
    String other = requireNonNullElse(decoder, GPU);
    if (!usable.contains(other)) {
      out.println("There is no " + other + " to compare with the CPU.");
      return usable.contains(CPU) && decoder == null ? Cli.DONE : Cli.FAILED;
    }
    boolean same = true;
    for (String input :
        inputs.isEmpty()
            ? List.of(System.getProperty("framemill.home", ".") + "/samples")
            : inputs) {
      List<VideoRequest> videos = new ArrayList<>();
      InputFlags flags = new InputFlags();
      flags.input = input;
      Inputs.read(flags.spec(common.storage()), LabelMap.NONE, note -> {}, videos::add);
      for (VideoRequest video : videos) {
        same &= compare(video, other, out);
      }
    }
    return same ? Cli.DONE : Cli.FAILED;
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
  private boolean compare(VideoRequest video, String other, PrintStream out) throws IOException {
    try {
      // Once before the clock runs, so that neither side pays for the index or for loading code.
      read(video, other);
      Reading cpu = read(video, CPU);
      Reading gpu = read(video, other);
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

  private Reading read(VideoRequest video, String name) throws VideoException, IOException {
    ClipFlags flags = new ClipFlags();
    flags.sampler = Spec.parse("all");
    flags.decoder = name;
    flags.plugins = plugins;
    ClipSettings settings = flags.settings(common.storage());
    CRC32C checksum = new CRC32C();
    long start = System.nanoTime();
    try (ClipReader reader = new ClipReader(settings, false)) {
      DecodeReport report = reader.read(video, row -> checksum.update(row.pixels()));
      return new Reading(
          checksum.getValue(), report.framesDecoded(), (System.nanoTime() - start) / 1e9);
    }
  }
}
