package io.framemill.internal.input;

import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import java.util.StringJoiner;

/** Lines of one kind that give no row. The user is told, in case one was meant to. */
final class PassedOver {
  private static final int MAX_QUOTED = 3;

  private final TextFile file;
  private final String kind;
  private final StringJoiner quoted = new StringJoiner(", ");
  private long count;

  PassedOver(TextFile file, String kind) {
    this.file = file;
    this.kind = kind;
  }

  void add(long line, String text) {
    if (++count <= MAX_QUOTED) {
      quoted.add("line " + line + " " + Words.quoted(Locations.scrub(text)));
    }
  }

  void tell() {
    if (count > 0) {
      file.note(
          "passed over "
              + Words.count(count, kind)
              + ": "
              + quoted
              + (count > MAX_QUOTED ? ", ..." : ""));
    }
  }
}
