package io.framemill.internal.table;

import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lines of one kind that give no row. The user is told, in case one was meant to. */
public final class PassedOver {
  private static final int MAX_QUOTED = 3;

  private final Consumer<String> notes;
  private final String noun;
  private final String detail;
  private final StringJoiner quoted = new StringJoiner(", ");
  private long count;

  public PassedOver(Consumer<String> notes, String noun, String detail) {
    this.notes = notes;
    this.noun = noun;
    this.detail = detail;
  }

  public void add(long line, Supplier<String> text) {
    if (++count <= MAX_QUOTED) {
      quoted.add("line " + line + " " + Words.quoted(Secrets.removeFromMessage(text.get())));
    }
  }

  public void tell() {
    if (count > 0) {
      notes.accept(
          "passed over "
              + Words.count(count, noun)
              + detail
              + ": "
              + quoted
              + (count > MAX_QUOTED ? ", ..." : ""));
    }
  }
}
