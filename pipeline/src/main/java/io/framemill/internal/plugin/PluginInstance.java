package io.framemill.internal.plugin;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Reason;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a plugin made of a spec.
 *
 * @param role its kind, such as "sampler"
 * @param spec as a dataset records it: with its defaults filled in, and each value in its one
 *     spelling
 * @param instance the sampler, resizer, measure, decoder, recipe or captioner
 */
public record PluginInstance<T>(String role, Spec spec, T instance) {
  /** A call into a plugin. */
  @FunctionalInterface
  public interface Call<T, R> {
    R on(T instance) throws VideoException, IOException;
  }

  /** A call into a plugin that returns nothing. */
  @FunctionalInterface
  public interface Action<T> {
    void on(T instance) throws VideoException, IOException;
  }

  /** Checks a spec, and has its plugin build from it. */
  public static <P extends Plugin, T> PluginInstance<T> from(
      Catalog catalog, Class<P> kind, Spec spec, BiFunction<P, Arguments, T> create) {
    P plugin = catalog.find(kind, spec.name());
    String subject = Catalog.word(kind) + " '" + spec.name() + "'";
    Arguments arguments = check(subject, plugin.parameters(), spec.values());
    for (Map.Entry<String, String> value : spec.values().entrySet()) {
      Optional<Blob> file = PluginFiles.find(catalog, value.getValue());
      arguments = file.isPresent() ? arguments.withFile(value.getKey(), file.get()) : arguments;
    }
    try {
      return new PluginInstance<>(
          Catalog.word(kind),
          canonical(plugin, spec, arguments),
          requireNonNull(create.apply(plugin, arguments)));
    } catch (IllegalArgumentException e) {
      throw new UsageException(subject + ": " + e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      throw new UsageException(
          subject + " of " + Catalog.origin(plugin) + " cannot be built: " + e);
    }
  }

  /** Checks values against parameters, and names the nearest where one is unknown. */
  public static Arguments check(
      String subject, List<Parameter<?>> parameters, Map<String, String> values) {
    List<String> names = parameters.stream().map(Parameter::name).distinct().toList();
    for (String key : values.keySet()) {
      if (!names.contains(key)) {
        throw new UsageException(
            subject + " has no parameter " + Words.quoted(key) + "; " + Words.suggest(key, names));
      }
    }
    try {
      return Arguments.of(parameters, values);
    } catch (IllegalArgumentException e) {
      throw new UsageException(subject + ": " + e.getMessage());
    }
  }

  private static Spec canonical(Plugin plugin, Spec given, Arguments arguments) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Parameter<?> parameter : plugin.parameters()) {
      boolean replaced =
          plugin.parameters().stream()
              .anyMatch(
                  other -> given.values().containsKey(other.name()) && parameter.excludes(other));
      if (!replaced && parameter.isRecorded()) {
        arguments.find(parameter).ifPresent(value -> values.put(parameter.name(), spell(value)));
      }
    }
    return new Spec(given.name(), values);
  }

  private static String spell(Object value) {
    if (value instanceof Double number) {
      return Words.number(number);
    }
    String text = value.toString();
    return text.startsWith("[") && !(value instanceof String)
        ? text.replaceAll("[\\[\\] ]", "")
        : text;
  }

  /** Calls the plugin. Whatever it throws unchecked fails the video, and names the plugin. */
  public <R> R call(Call<T, R> call) throws VideoException, IOException {
    R result;
    try {
      result = call.on(instance);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (UnsatisfiedLinkError e) {
      // A fault of the machine, so the next run tries the video again.
      throw new VideoException(
          Reason.IO,
          "the " + role + " '" + spec.name() + "' lacks a native library: " + e.getMessage(),
          e);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      StackTraceElement[] trace = e.getStackTrace();
      throw blame("threw " + e + (trace.length > 0 ? " at " + trace[0] : ""), e);
    }
    if (result == null) {
      throw blame("returned null");
    }
    return result;
  }

  /** Like {@link #call}, without a result. */
  public void run(Action<T> action) throws VideoException, IOException {
    call(
        it -> {
          action.on(it);
          return true;
        });
  }

  /** Returns the verdict for a plugin that broke its contract. */
  public VideoException blame(String deed) {
    return blame(deed, null);
  }

  /** The same, with what it threw. */
  public VideoException blame(String deed, @Nullable Throwable cause) {
    return new VideoException(
        Reason.PLUGIN_ERROR,
        "the "
            + role
            + " '"
            + spec.name()
            + "' "
            + deed
            + "; fix it, then run again with --retryFailed",
        cause);
  }
}
