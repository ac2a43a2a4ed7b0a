package io.framemill.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Services;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.flags.ClipFlags;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.InputFlags;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.plugin.PluginJars;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Spec;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    customSynopsis = "framemill doctor [VIDEO...] [FLAGS]",
    description = "Checks Java, codecs and plugins; times a GPU and compares it with the CPU.")
final class DoctorCommand implements Cli.Action {
  private static final String AUTO = "auto";
  private static final String GPU = "nvdec";

  @Mixin ClipFlags clips = new ClipFlags();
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
    Catalog catalog = Catalog.with(PluginJars.of(common.storage(), clips.plugins));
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
    out.printf("mp4       %s%n", Services.first(Mp4Encoder.class).describe());
    return tryDecoders(inputs, usable, out) ? Cli.DONE : Cli.FAILED;
  }

  private boolean tryDecoders(List<String> inputs, Set<String> usable, PrintStream out)
      throws IOException {
    boolean named = !clips.decoder.equals(AUTO);
    String other = named ? clips.decoder : GPU;
    String name = Flags.parsed("--decoder", other, ClipFlags::decoders).get(0).name();
    if (!usable.contains(name)) {
      out.println("There is no " + name + " to compare with the CPU.");
      if (named || !usable.contains(DecoderCheck.CPU)) {
        return false;
      }
      if (!inputs.isEmpty()) {
        check(inputs, out).time(DecoderCheck.CPU);
      }
      return true;
    }
    DecoderCheck check = check(inputs, out);
    for (String decoders : List.of(DecoderCheck.CPU, clips.decoder)) {
      check.time(decoders);
    }
    return check.compare(other);
  }

  private DecoderCheck check(List<String> inputs, PrintStream out) throws IOException {
    List<VideoRequest> videos = new ArrayList<>();
    for (String input : inputs.isEmpty() ? List.of(VideoLocation.SAMPLES) : inputs) {
      InputFlags flags = new InputFlags();
      flags.input = input;
      Inputs.read(flags.spec(common.storage(), false), LabelMap.NONE, note -> {}, videos::add);
    }
    if (videos.isEmpty()) {
      throw new UsageException("there is no video to try in " + String.join(", ", inputs));
    }
    if (clips.recipe == null && clips.sampler == null) {
      clips.sampler = Spec.parse("uniform frames=16");
      clips.resize =
          requireNonNullElse(
              clips.resize, Spec.parse("fixed height=256 width=448 kernel=opencv-bicubic"));
    }
    return new DecoderCheck(clips, common.storage(), videos, out);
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
}
