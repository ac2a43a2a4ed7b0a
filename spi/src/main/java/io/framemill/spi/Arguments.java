package io.framemill.spi;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values that a spec gives to a plugin's parameters, checked against their declarations. */
public final class Arguments {
  private final Map<String, String> given;

  private final Map<String, Blob> files;

  private Arguments(Map<String, String> given, Map<String, Blob> files) {
    this.given = given;
    this.files = files;
  }

  /** Reads {@code key=value} words for a plugin; handy in its tests. */
  public static Arguments parse(Plugin plugin, String words) {
    return of(plugin.parameters(), Spec.parseWords(words));
  }

  /**
   * Checks values against parameters.
   *
   * @throws IllegalArgumentException if one is unknown, malformed, missing or in conflict
   */
  public static Arguments of(List<Parameter<?>> parameters, Map<String, String> values) {
    Map<String, String> given = new LinkedHashMap<>();
    for (Parameter<?> parameter : parameters) {
      String text = values.get(parameter.name());
      if (text == null) {
        if (parameter.required()) {
          throw new IllegalArgumentException(
              parameter.name() + " is required, and must be " + parameter.type());
        }
        continue;
      }
      parameter.parse(text);
      for (Parameter<?> other : parameters) {
        if (given.containsKey(other.name()) && parameter.excludes(other)) {
          throw new IllegalArgumentException(
              "give " + other.name() + " or " + parameter.name() + ", not both");
        }
      }
      given.put(parameter.name(), text);
    }
    for (String key : values.keySet()) {
      if (!given.containsKey(key)) {
        throw new IllegalArgumentException("there is no parameter '" + key + "'");
      }
    }
    return new Arguments(given, Map.of());
  }

  /** Returns these arguments with a {@linkplain Parameter#file file} that is not at its path. */
  public Arguments withFile(String parameter, Blob file) {
    Map<String, Blob> all = new HashMap<>(files);
    all.put(parameter, file);
    return new Arguments(given, all);
  }

  /** Returns the value of a parameter that is required or has a default. */
  public <T> T get(Parameter<T> parameter) {
    return find(parameter)
        .orElseThrow(() -> new IllegalArgumentException(parameter.name() + " is not given"));
  }

  /** Returns the value that was given, else the default, else nothing. */
  @SuppressWarnings("unchecked") // Only a parameter of blobs is a file.
  public <T> Optional<T> find(Parameter<T> parameter) {
    if (parameter.isFile() && files.containsKey(parameter.name())) {
      return Optional.of((T) files.get(parameter.name()));
    }
    return Optional.ofNullable(given.get(parameter.name()))
        .or(parameter::defaultText)
        .map(parameter::parse);
  }

  /** Returns a spec of another plugin with those of these values that it takes; for recipes. */
  public Spec forwardTo(Plugin part) {
    Map<String, String> values = new LinkedHashMap<>(given);
    values.keySet().retainAll(part.parameters().stream().map(Parameter::name).toList());
    return new Spec(part.name(), values);
  }
}
