package io.framemill.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.flags.AnnotateFlags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.plugin.Catalog;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Reason;
import io.framemill.spi.RecipeFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The docs' tables and quoted code follow the product. */
class DocsTest {
  private static final Map<String, String> OWN_TABLES =
      Map.of(
          "onnx",
          "[See its own table](annotate.md#score-clips-with-a-model)",
          "huggingface",
          "[See its own table](#huggingface)");

  /** Compares each block between two markers with what it should hold, and saves a mended page. */
  private static void checkBlocks(String page, Function<String, String> content)
      throws IOException {
    String text = Files.readString(Run.ROOT.resolve("docs").resolve(page));
    Matcher blocks = Pattern.compile("(?s)<!-- table: (.*?) -->\n.*?<!-- end -->").matcher(text);
    String mended =
        blocks.replaceAll(
            block ->
                Matcher.quoteReplacement(
                    "<!-- table: "
                        + block.group(1)
                        + " -->\n"
                        + content.apply(block.group(1))
                        + "<!-- end -->"));
    Path fresh =
        Files.writeString(Files.createDirectories(Path.of("target/docs")).resolve(page), mended);
    assertThat(text)
        .contains("<!-- table: ")
        .as("copy %s over the page", fresh.toAbsolutePath())
        .isEqualTo(mended);
  }

  private static List<? extends Plugin> builtIn(Class<? extends Plugin> kind) {
    return Catalog.with(List.of()).all(kind).stream()
        .filter(plugin -> plugin.getClass().getName().startsWith("io.framemill.plugins."))
        .toList();
  }

  private static String spelled(Parameter<?> parameter) {
    return "`"
        + parameter.name()
        + "="
        + parameter.defaultText().orElse("")
        + "`"
        + (parameter.required() ? " (required)" : "");
  }

  /** Returns the built-in plugins of a kind, such as "sampler", or else a recipe's parameters. */
  private static String pluginTable(String name) {
    return Catalog.KINDS.stream()
        .filter(kind -> Catalog.word(kind).equals(name))
        .findFirst()
        .map(DocsTest::kindTable)
        .orElseGet(() -> recipeTable(name));
  }

  private static String kindTable(Class<? extends Plugin> kind) {
    return builtIn(kind).stream()
        .map(
            plugin ->
                "| `"
                    + plugin.name()
                    + "` | "
                    + plugin.summary()
                    + " | "
                    + OWN_TABLES.getOrDefault(
                        plugin.name(),
                        plugin.parameters().stream().map(DocsTest::spelled).collect(joining(" ")))
                    + " |\n")
        .collect(joining("", "| Name | What it does | Parameters |\n|---|---|---|\n", ""));
  }

  private static String recipeTable(String name) {
    return parameterTable(RecipeFactory.class, name);
  }

  private static String parameterTable(Class<? extends Plugin> kind, String name) {
    return Catalog.with(List.of()).find(kind, name).parameters().stream()
        .map(
            parameter ->
                "| " + spelled(parameter) + " | " + parameter.help().replace("*", "×") + " |\n")
        .collect(joining("", "| Parameter | Meaning |\n|---|---|\n", ""));
  }

  @Test
  void eachRecipeHasATableOfItsParameters() throws IOException {
    assertThat(Files.readString(Run.ROOT.resolve("docs/recipes.md")))
        .contains(
            builtIn(RecipeFactory.class).stream()
                .map(recipe -> "<!-- table: " + recipe.name() + " -->")
                .toList());
  }

  @Test
  void thePluginsAreListedWithTheirParameters() throws IOException {
    for (String page : List.of("recipes.md", "curation.md", "failures.md")) {
      checkBlocks(page, DocsTest::pluginTable);
    }
  }

  @Test
  void everyFlagIsListed() throws IOException {
    checkBlocks("commands.md", name -> flagTable(RunFlags.documented()));
  }

  @Test
  void soIsAllOfAnnotate() throws IOException {
    checkBlocks(
        "annotate.md",
        name ->
            switch (name) {
              case "onnx" -> parameterTable(ExtractorFactory.class, name);
              case "openai" -> parameterTable(CaptionerFactory.class, name);
              default ->
                  flagTable(
                      Arrays.stream(AnnotateFlags.class.getDeclaredFields())
                          .flatMap(field -> Stream.ofNullable(field.getAnnotation(Option.class)))
                          .map(
                              option ->
                                  CommandSpec.forAnnotatedObject(new AnnotateFlags())
                                      .findOption(option.names()[0]))
                          .toList());
            });
  }

  private static String flagTable(List<OptionSpec> flags) {
    return flags.stream()
        .map(
            flag ->
                "| `"
                    + flag.longestName()
                    + (flag.typeInfo().isBoolean() ? "" : "=" + flag.paramLabel())
                    + "` | "
                    + Objects.toString(flag.initialValue(), "")
                    + " | "
                    + flag.description()[0].replaceAll("'([^' ][^']*=[^']*)'", "`$1`")
                    + " |\n")
        .collect(joining("", "| Flag | Default | Meaning |\n|---|---|---|\n", ""));
  }

  @Test
  void everyReasonHasItsWayOut() throws IOException {
    assertThat(Files.readString(Run.ROOT.resolve("docs/failures.md")))
        .contains(Arrays.stream(Reason.values()).map(reason -> "| `" + reason + "` |").toList());
  }

  @Test
  void theLibraryPageQuotesTestedCode() throws IOException {
    String tested =
        (Files.readString(Path.of("src/test/java/io/framemill/it/LibraryTest.java"))
                + Files.readString(Path.of("src/test/java/io/framemill/it/ExtractClipsTest.java")))
            .replaceAll("\\s+", "");
    Matcher quoted =
        Pattern.compile("(?s)<!-- tested -->\n```java\n(.*?)```")
            .matcher(Files.readString(Run.ROOT.resolve("docs/library.md")));
    assertThat(quoted.results().map(block -> block.group(1).replaceAll("\\s+", "")))
        .isNotEmpty()
        .allMatch(tested::contains);
  }

  @Test
  void theDataflowExamplesSizeTheirWorkersAndTheirImageTriesTheNatives() throws IOException {
    Matcher examples =
        Pattern.compile("gcloud dataflow flex-template run[^`]*")
            .matcher(Files.readString(Run.ROOT.resolve("docs/clusters.md")));
    assertThat(examples.results())
        .hasSize(2)
        .allSatisfy(
            example ->
                assertThat(example.group()).contains("--num-workers=", "--worker-machine-type="));
    assertThat(Run.ROOT.resolve("templates/dataflow/Dockerfile"))
        .content()
        .containsSubsequence("AS worker", "libudev1", "io.framemill.Main doctor");
  }
}
