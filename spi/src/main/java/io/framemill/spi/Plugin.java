package io.framemill.spi;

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
}
