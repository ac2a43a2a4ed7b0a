package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.flags.ClipFlags;
import io.framemill.internal.flags.CommonFlags;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginJars;
import io.framemill.internal.settings.Audio;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Spec;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plugins",
    customSynopsis = "framemill plugins [NAME...] [FLAGS]",
    description = "Lists recipes and all other plugins, or explains some.")
final class PluginsCommand implements Cli.Action {
  @Option(names = "--plugins", paramLabel = "JARS", description = ClipFlags.PLUGINS_HELP)
  @Nullable String plugins;

  @Mixin CommonFlags common = new CommonFlags();

  @Override
  public int run(PrintStream out, PrintStream err) {
    List<String> wanted = common.operands();
    Catalog catalog = Catalog.with(PluginJars.of(common.storage(), plugins));
    List<String> names =
        Catalog.KINDS.stream()
            .flatMap(kind -> catalog.all(kind).stream())
            .map(Plugin::name)
            .distinct()
            .toList();
    for (String name : wanted) {
      if (!names.contains(name)) {
        throw new UsageException(
            "there is no plugin " + Words.quoted(name) + "; " + Words.suggest(name, names));
      }
    }
    for (Class<? extends Plugin> kind : Catalog.KINDS) {
      for (Plugin plugin : catalog.all(kind)) {
        if (wanted.isEmpty()) {
          list(Catalog.word(kind), plugin, out);
        } else if (wanted.contains(plugin.name())) {
          explain(Catalog.word(kind), plugin, out);
          if (plugin instanceof RecipeFactory recipe) {
            showFlags(recipe, out);
          }
          out.println();
        }
      }
    }
    return Cli.DONE;
  }

  private static void list(String kind, Plugin plugin, PrintStream out) {
    out.printf(
        "%-9s %-18s %s [%s]%n",
        kind, plugin.name(), plugin.summary(), Locations.name(Catalog.origin(plugin)));
    if (!plugin.parameters().isEmpty()) {
      out.printf(
          "%-28s %s%n",
          "", plugin.parameters().stream().map(PluginsCommand::withDefault).collect(joining(" ")));
    }
  }

  private static void explain(String kind, Plugin plugin, PrintStream out) {
    out.printf(
        "%s %s: %s%n  from %s%n", kind, plugin.name(), plugin.summary(), Catalog.origin(plugin));
    for (Parameter<?> parameter : plugin.parameters()) {
      out.printf(
          "  %-24s %s%n  %-24s (%s%s)%n",
          withDefault(parameter),
          parameter.help(),
          "",
          parameter.required() ? "required; " : "",
          parameter.type());
    }
  }

  /**
   * Shows what a recipe stands for with its defaults. One that needs a value has nothing to show.
   */
  private static void showFlags(RecipeFactory factory, PrintStream out) {
    if (factory.parameters().stream().anyMatch(Parameter::required)) {
      return;
    }
    Recipe recipe = factory.create(Arguments.parse(factory, ""));
    Map<String, String> flags = new LinkedHashMap<>();
    flags.put("sampler", recipe.sampler().toString());
    flags.put("resize", recipe.resize().toString());
    if (!recipe.tensor().isEmpty()) {
      flags.put("tensor", new Spec("", recipe.tensor()).toString().strip());
    }
    recipe.audio().ifPresent(sound -> flags.put("audio", new Audio(sound, false).toString()));
    flags.putAll(recipe.flags());
    out.println("  With these defaults it sets:");
    flags.forEach((name, value) -> out.println("    --" + name + "=" + Words.forShell(value)));
  }

  private static String withDefault(Parameter<?> parameter) {
    return parameter.name() + "=" + parameter.defaultText().orElse("");
  }
}
