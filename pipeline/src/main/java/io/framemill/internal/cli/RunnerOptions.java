package io.framemill.internal.cli;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.flags.BeamFlags;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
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
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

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
  static String runner(BeamFlags flags) {
    String typed = flags.get("runner").orElse(RUNNERS.get(0));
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
  static boolean isInProcess(BeamFlags flags) {
    return switch (runner(flags)) {
      case "DirectRunner" -> true;
      case "FlinkRunner" -> flags.get("flinkMaster").orElse("[local]").startsWith("[");
      default -> flags.get("defaultEnvironmentType").orElse("").equals("LOOPBACK");
    };
  }

  public static PipelineOptions of(RunFlags flags) {
    check(flags);
    return of(flags.beam(), defaults(flags.beam()));
  }

  /** Refuses what a run cannot do on its runner. */
  static void check(RunFlags flags) {
    if (runner(flags.beam()).equals("DataflowRunner")
        && flags.gpu != null
        && flags.beam().get("dataflowServiceOptions").orElse("").contains("worker_accelerator")) {
      throw new UsageException(
          "give --gpu or --dataflowServiceOptions=worker_accelerator=..., not both");
    }
    if (flags.output != null) {
      requireReachable(flags.beam(), "--output", flags.output);
    }
  }

  static void requireReachable(BeamFlags flags, String what, String folder) {
    if (runner(flags).equals("DataflowRunner") && !Locations.isRemote(folder)) {
      throw new UsageException(
          what + " must be a gs:// or s3:// folder on Dataflow, whose workers share no disk");
    }
  }

  /**
   * Returns them for a caller that waits for the job itself, which the DirectRunner would do for
   * it.
   */
  static PipelineOptions withoutWaiting(BeamFlags flags) {
    Map<String, Object> defaults = defaults(flags);
    if (runner(flags).equals("DirectRunner")) {
      defaults.put("blockOnRun", false);
    }
    return of(flags, defaults);
  }

  private static PipelineOptions of(BeamFlags flags, Map<String, Object> defaults) {
    List<String> words = new ArrayList<>(spelled(flags));
    // Without Google's extension, Beam does not know the flags that Framemill's own client reads.
    if (RunnerOptions.class.getResource("/" + NO_CREDENTIALS.replace('.', '/') + ".class")
        != null) {
      Optional.ofNullable(flags.common().gcsEndpoint)
          .ifPresent(url -> defaults.put("gcsEndpoint", url));
      Optional.ofNullable(flags.common().credentialFactoryClass)
          .or(
              () ->
                  runner(flags).equals("DataflowRunner")
                      ? Optional.empty()
                      : Optional.of(NO_CREDENTIALS))
          .ifPresent(name -> defaults.put("credentialFactoryClass", name));
    }
    flags.all().forEach(given -> defaults.remove(given.getKey()));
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

      return options;
    } catch (IllegalArgumentException e) {
      throw explain(flags, String.valueOf(e.getMessage()));
    }
  }

  private static List<String> spelled(BeamFlags flags) {
    return flags.all().stream().map(flag -> "--" + flag.getKey() + "=" + flag.getValue()).toList();
  }

  private static Map<String, Object> defaults(BeamFlags flags) {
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
          defaults.putAll(FlinkDefaults.of(flags, flags.get("flinkMaster").orElseThrow()));
        }
      }

      default -> {}
    }
    return defaults;
  }

  private static UsageException explain(BeamFlags flags, String message) {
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
          "--" + unknown.group(1), Stream.concat(flags.common().names().stream(), beams).toList());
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
