package io.framemill.internal.flags;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flags of a job that are not Framemill's, and so go to Beam. */
public record BeamFlags(CommonFlags common) {
  /** Returns them as keys and values, in their order. */
  public List<Map.Entry<String, String>> all() {
    return common.otherWords.stream()
        .filter(word -> word.startsWith("--"))
        .map(word -> word.substring(2).split("=", 2))
        .map(parts -> Map.entry(parts[0], parts[1]))
        .toList();
  }

  /** Returns the last value of one. */
  public Optional<String> get(String key) {
    return all().stream()
        .filter(flag -> flag.getKey().equals(key))
        .map(Map.Entry::getValue)
        .reduce((earlier, later) -> later)
        .filter(value -> !value.isEmpty());
  }
}
