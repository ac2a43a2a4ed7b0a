package io.framemill.internal.input;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.request.VideoRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads an input as a job does. */
final class Listed {
  private Listed() {}

  static List<VideoRequest> entries(Object input, List<String> notes, String... flags)
      throws IOException {
    List<VideoRequest> entries = new ArrayList<>();
    InputSpec spec = spec(input, flags);
    Inputs.read(spec, LabelMap.read(spec, notes::add), notes::add, entries::add);
    return entries;
  }

  static InputSpec spec(Object input, String... flags) throws IOException {
    return Flags.parse(
            new RunFlags(),
            Stream.concat(
                    Stream.of(flags), Stream.of("--input=" + input, "--sampler=all", "--dryRun"))
                .toList())
        .job()
        .input();
  }
}
