package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.config.Flag;
import java.util.Arrays;
import java.util.Locale;

/** The texts of {@code --help}. */
final class Help {
  private static final String OVERVIEW =
      """
      Examples:
        framemill run --input=videos/ --output=out --recipe='vjepa2 clips=3'
        framemill run --input=list.csv --output=gs://bucket/out --format=tfrecord \\
            --sampler='uniform frames=16' --resize='fixed height=256 width=448'
        framemill inspect out --html=out.html

      Framemill turns videos into the tensors that video models expect.

      Commands:
        run                       Makes a dataset, or adds what it lacks. See 'run --help'.
        plugins [NAME]            Lists recipes, samplers, resizes and decoders.
        probe VIDEO [--recipe=R]  Shows a video's true length, and what a recipe takes of it.
                                  --id=ID draws the random frames that a job does for that id.
        inspect DATASET           Sums a dataset up; --html=FILE shows its clips.
        verify DATASET            Checks its checksums, counts and ledger.
        scores DATASET --scores=FILE [--reduce=max|mean|first] [--output=FILE]
                                  Turns a model's output for each row into results for each video.
        doctor [VIDEO...]         Checks Java, codecs, plugins and GPUs.

      --version prints the version. Exit status: 0 done, 1 failed, 2 wrong usage.
      """;

  private Help() {}

  static String of(String command) {
    if (!command.equals("run")) {
      return OVERVIEW;
    }
    String flags = Arrays.stream(Flag.values()).map(Help::line).collect(joining());
    return "Example:\n  framemill run --input=videos/ --output=out --recipe='vjepa2 clips=3'\n\n"
        + flags
        + "\nAny other flag goes to Beam, such as --runner=FlinkRunner.\n";
  }

  private static String line(Flag flag) {
    String fallback =
        flag.defaultText()
            .filter(text -> !text.equals("false"))
            .map(text -> " [" + text + "]")
            .orElse("");
    return String.format(Locale.ROOT, "  %-24s %s%s\n", flag.usage(), flag.help(), fallback);
  }
}
