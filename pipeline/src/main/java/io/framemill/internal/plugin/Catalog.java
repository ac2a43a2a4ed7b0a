package io.framemill.internal.plugin;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.Plugin;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.SamplerFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every plugin that is loaded, by kind and name. */
public final class Catalog {
  public static final List<Class<? extends Plugin>> KINDS =
      List.of(
          RecipeFactory.class,
          SamplerFactory.class,
          ResizerFactory.class,
          ExtractorFactory.class,
          DecoderFactory.class,
          CaptionerFactory.class);

  /** What a jar can register. A measure is an extractor, under a service of its own. */
  static final List<Class<? extends Plugin>> SERVICES =
      Stream.concat(KINDS.stream(), Stream.of(MeasureFactory.class)).toList();

  private static final Map<List<String>, Catalog> LOADED = new ConcurrentHashMap<>();

  private final ClassLoader loader;
  private final Map<Class<?>, SortedMap<String, Plugin>> plugins = new HashMap<>();

  private Catalog(List<String> jars) {
    // On a cluster the jars are not at these paths, but were staged onto the class path.
    URL[] present =
        jars.stream().map(Path::of).filter(Files::exists).map(Catalog::url).toArray(URL[]::new);
    loader = new URLClassLoader(present, Catalog.class.getClassLoader());
    KINDS.forEach(kind -> plugins.put(kind, load(kind, jars)));
  }

  /** Returns the plugins of the class path and of some more jars. */
  public static Catalog with(List<String> jars) {
    return LOADED.computeIfAbsent(jars, Catalog::new);
  }

  private SortedMap<String, Plugin> load(Class<? extends Plugin> kind, List<String> jars) {
    SortedMap<String, Plugin> byName = new TreeMap<>();
    try {
      for (Class<? extends Plugin> service :
          SERVICES.stream().filter(kind::isAssignableFrom).toList()) {
        for (Plugin plugin : ServiceLoader.load(service, loader)) {
          Plugin other = byName.put(plugin.name(), plugin);
          if (other != null) {
            throw clash(kind, plugin.name(), origin(other), origin(plugin));
          }
          refuseCopies(kind, plugin, jars);
        }
      }
    } catch (ServiceConfigurationError | LinkageError | IOException e) {
      throw new UsageException(
          "a "
              + word(kind)
              + " of "
              + (jars.isEmpty() ? "the class path" : String.join(", ", jars))
              + " cannot be loaded: "
              + e.getMessage()
              + (e.getCause() == null ? "" : ": " + e.getCause()));
    }
    return byName;
  }

  /** Of two jars with the same class, such as two versions of a plugin, only one would be used. */
  private void refuseCopies(Class<? extends Plugin> kind, Plugin plugin, List<String> jars)
      throws IOException {
    if (jars.size() > 1 && loader instanceof URLClassLoader own) {
      List<URL> copies =
          Collections.list(
              own.findResources(plugin.getClass().getName().replace('.', '/') + ".class"));
      if (copies.size() > 1) {
        UnaryOperator<String> jar = url -> url.replaceAll("^jar:file:|!/.*", "");
        throw clash(
            kind,
            plugin.name(),
            jar.apply(copies.get(0).toString()),
            jar.apply(copies.get(1).toString()));
      }
    }
  }

  private static UsageException clash(
      Class<? extends Plugin> kind, String name, String first, String second) {
    return new UsageException(
        "two "
            + word(kind)
            + "s are named '"
            + name
            + "', in "
            + first
            + " and "
            + second
            + "; rename or remove one");
  }

  private static URL url(Path jar) {
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ClassLoader loader() {
    return loader;
  }

  /** Returns the plugins of a kind, by name. */
  public <P extends Plugin> List<P> all(Class<P> kind) {
    return requireNonNull(plugins.get(kind)).values().stream().map(kind::cast).toList();
  }

  /** Returns a plugin, or says which name was probably meant. */
  public <P extends Plugin> P find(Class<P> kind, String name) {
    SortedMap<String, Plugin> byName = requireNonNull(plugins.get(kind));
    Plugin plugin = byName.get(name);
    if (plugin == null) {
      throw new UsageException(
          "there is no "
              + word(kind)
              + " "
              + Words.quoted(name)
              + "; "
              + Words.suggest(name, byName.keySet()));
    }
    return kind.cast(plugin);
  }

  /** Returns a kind as users call it, such as "sampler". */
  public static String word(Class<? extends Plugin> kind) {
    String word = kind.getSimpleName().replace("Factory", "").toLowerCase(Locale.ROOT);
    return Map.of("resizer", "resize", "extractor", "measure").getOrDefault(word, word);
  }

  /** Returns the jar or folder that a plugin came from. */
  public static String origin(Plugin plugin) {
    CodeSource source = plugin.getClass().getProtectionDomain().getCodeSource();
    return source == null
        ? "the class path"
        : LocalPaths.location(
            LocalPaths.path("file:" + source.getLocation().getPath().replaceFirst("^file:", "")));
  }
}
