package io.framemill.spi;

import java.io.IOException;
import java.util.List;

/** What all kinds of factory share. An implementation needs a public, empty constructor. */
public interface Plugin {
  /** Returns the name that users type: lower-case words joined by hyphens, unique in its kind. */
  String name();

  /** Returns one sentence for {@code framemill plugins}. */
  String summary();

  /** Returns the parameters that a spec may set. Any other is refused before work starts. */
  default List<Parameter<?>> parameters() {
    return List.of();
  }

  /**
   * Returns the spec that a job is to use and to record in place of the one that a user typed. It
   * is called where the job starts, before the spec is checked. A plugin that takes its settings
   * from files reads them here and spells them out, so that no worker needs the files.
   *
   * @throws IllegalArgumentException if the spec or a file is wrong; users see the message
   */
  default Spec resolve(Spec typed, FileFinder files) throws IOException {
    return typed;
  }
}
