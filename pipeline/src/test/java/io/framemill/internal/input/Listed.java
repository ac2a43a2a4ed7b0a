package io.framemill.internal.input;

import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads an input as a job does. */
final class Listed {
  private Listed() {}

  static List<Entry> entries(Object input, List<String> notes, String... flags) throws IOException {
    List<Entry> entries = new ArrayList<>();
    Inputs.read(
        InputSpec.of(Flags.parse(List.of(flags)).with(Flag.INPUT, input.toString())),
        notes::add,
        entries::add);
    return entries;
  }
}
