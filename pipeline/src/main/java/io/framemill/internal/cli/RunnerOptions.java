package io.framemill.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plugin.PluginJars;
import io.framemill.internal.storage.Locations;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.FileStagingOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.util.construction.resources.PipelineResources;

/** Beam's options for a job: the user's flags, over the defaults that suit each runner. */
public final class RunnerOptions {
  private static final Pattern UNKNOWN_OPTION =
      Pattern.compile("missing a property named '([^']*)'");
  private static final String NO_CREDENTIALS =
      "org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory";
  private static final List<String> RUNNERS =
      List.of("DirectRunner", "FlinkRunner", "PortableRunner", "DataflowRunner");

  private RunnerOptions() {}

  /** Returns the runner's name in full. */
  static String runner(RunFlags flags) {
    String typed = flags.beamFlag("runner").orElse(RUNNERS.get(0));
    return RUNNERS.stream()
        .filter(
            name ->
                name.equalsIgnoreCase(typed)
                    || name.equalsIgnoreCase(typed + "Runner")
                    || typed.endsWith("." + name))
        .findFirst()
        .orElse(typed);
  }

  /** Returns whether the job's steps run in this process. */
  static boolean isInProcess(RunFlags flags) {
    return switch (runner(flags)) {
      case "DirectRunner" -> true;
      case "FlinkRunner" -> flags.beamFlag("flinkMaster").orElse("[local]").startsWith("[");
      default -> flags.beamFlag("defaultEnvironmentType").orElse("").equals("LOOPBACK");
    };
  }

  public static PipelineOptions of(RunFlags flags) {
    return of(flags, defaults(flags));
  }

  /**
   * The same for a caller that waits for the job itself, which the DirectRunner would do for it.
   */
  static PipelineOptions withoutWaiting(RunFlags flags) {
    Map<String, Object> defaults = defaults(flags);
    if (runner(flags).equals("DirectRunner")) {
      defaults.put("blockOnRun", false);
    }
    return of(flags, defaults);
  }

  private static PipelineOptions of(RunFlags flags, Map<String, Object> defaults) {
    List<String> words = new ArrayList<>(spelled(flags));
    // Without Google's extension, Beam does not know the flags that Framemill's own client reads.
    if (RunnerOptions.class.getResource("/" + NO_CREDENTIALS.replace('.', '/') + ".class")
        != null) {
      Optional.ofNullable(flags.common.gcsEndpoint)
          .ifPresent(url -> defaults.put("gcsEndpoint", url));
      Optional.ofNullable(flags.common.credentialFactoryClass)
          .or(
              () ->
                  runner(flags).equals("DataflowRunner")
                      ? Optional.empty()
                      : Optional.of(NO_CREDENTIALS))
          .ifPresent(name -> defaults.put("credentialFactoryClass", name));
    }
    flags.beamFlags().forEach(given -> defaults.remove(given.getKey()));
    defaults.forEach((key, value) -> words.add("--" + key + "=" + value));
    if (runner(flags).equals("FlinkRunner") && !isInProcess(flags)) {
      words.removeIf(word -> word.startsWith("--" + FlinkDefaults.CONFIGURATION + "="));
      words.add("--" + FlinkDefaults.CONFIGURATION + "=" + FlinkDefaults.configuration(flags));
    }
    try {
      PipelineOptions options =
          PipelineOptionsFactory.fromArgs(words.toArray(String[]::new)).create();
      if (runner(flags).equals("DataflowRunner")
          && !ExperimentalOptions.hasExperiment(options, "disable_runner_v2")) {
        ExperimentalOptions.addExperiment(options.as(ExperimentalOptions.class), "use_runner_v2");
      }
      if (!runner(flags).equals("DirectRunner")) {
        stage(
            options.as(FileStagingOptions.class),
            PluginJars.of(flags.common.storage(), flags.clips.plugins));
      }
      return options;
    } catch (IllegalArgumentException e) {
      throw explain(flags, String.valueOf(e.getMessage()));
    }
  }

  private static List<String> spelled(RunFlags flags) {
    return flags.beamFlags().stream()
        .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
        .toList();
  }

  private static Map<String, Object> defaults(RunFlags flags) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map<String, Object> defaults = new LinkedHashMap<>();
    switch (runner(flags)) {
      case "DirectRunner" -> {
        // Both checks copy every element.
        defaults.putAll(
            Map.of(
                "enforceImmutability",
                false,
                "enforceEncodability",
                false,
                "targetParallelism",
                cores));
      }
      case "FlinkRunner" -> {
        defaults.putAll(Map.of("flinkMaster", "[local]", "fasterCopy", true, "objectReuse", true));
        if (isInProcess(flags)) {
          defaults.put("parallelism", cores);
        } else {
          defaults.putAll(FlinkDefaults.of(flags, flags.beamFlag("flinkMaster").orElseThrow()));
        }
      }
      case "DataflowRunner" -> {
        if (flags.gpu != null
            && flags.beamFlag("dataflowServiceOptions").orElse("").contains("worker_accelerator")) {
          throw new UsageException(
              "give --gpu or --dataflowServiceOptions=worker_accelerator=..., not both");
        }
        if (flags.output != null && !Locations.isRemote(flags.output)) {
          throw new UsageException(
              "--output must be a gs:// or s3:// folder on Dataflow, whose workers share no disk");
        }
      }
      default -> {}
    }
    return defaults;
  }

  private static void stage(FileStagingOptions options, List<String> pluginJars) {
    if (pluginJars.isEmpty()) {
      return;
    }
    List<String> own =
        requireNonNullElse(
            options.getFilesToStage(),
            PipelineResources.detectClassPathResourcesToStage(
                RunnerOptions.class.getClassLoader(), options));
    options.setFilesToStage(
        Stream.concat(own.stream(), pluginJars.stream())
            .distinct()
            .collect(toCollection(ArrayList::new)));
  }

  private static UsageException explain(RunFlags flags, String message) {
    Matcher unknown = UNKNOWN_OPTION.matcher(message);
    if (unknown.find()) {
      Stream<String> beams =
          PipelineOptionsFactory.getRegisteredOptions().stream()
              .flatMap(type -> Arrays.stream(type.getMethods()))
              .map(Method::getName)
              .filter(name -> name.matches("set[A-Z].*"))
              .map(name -> "--" + Character.toLowerCase(name.charAt(3)) + name.substring(4))
              .sorted();
      return Flags.unknown(
          "--" + unknown.group(1), Stream.concat(flags.common.names().stream(), beams).toList());
    }
    if (message.startsWith("Unknown 'runner'")) {
      return new UsageException(
          "there is no runner "
              + Words.quoted(runner(flags))
              + "; "
              + Words.suggest(runner(flags), RUNNERS));
    }
    return new UsageException(
        "a flag for Beam is wrong: "
            + message.lines().findFirst().orElse("")
            + " (of "
            + String.join(" ", spelled(flags))
            + ")");
  }
}
