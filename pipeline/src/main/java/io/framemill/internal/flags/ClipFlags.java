package io.framemill.internal.flags;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.RawEncoding;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginFiles;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.plugin.PluginJars;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.SourceFact;
import io.framemill.internal.settings.Audio;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.settings.Curation;
import io.framemill.internal.settings.Defaults;
import io.framemill.internal.settings.KeepRule;
import io.framemill.internal.settings.RecipeSpec;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what to make of a video, and how to read it. */
public final class ClipFlags {
  public static final String PLUGINS_HELP =
      "Local, gs:// or s3:// plugin jars with commas between, or a folder of them.";

  private static final int MAX_RECORD_MIB = 1024;
  private static final double MAX_SECONDS = 1e7;

  /**
   * Specs are parted by a comma, or by space before a name, but not within quotes or a list of
   * numbers.
   */
  private static final Pattern VALUE_OR_BREAK =
      Pattern.compile(
          "=(\"[^\"]*\"|'[^']*'|[-+.\\deE]+(,[-+.\\d][-+.\\deE]*)+(?![^\\s,]))"
              + "|\\s*,\\s*|(?<=\\S)\\s+(?=[^=\\s,]+(\\s|,|$))");

  @Option(
      names = "--recipe",
      paramLabel = "SPEC",
      description = "What a model expects, such as 'vjepa2 clips=3'.")
  public @Nullable Spec recipe;

  @Option(
      names = "--sampler",
      paramLabel = "SPEC",
      description = "Which frames to take, such as 'uniform frames=16'. It replaces the recipe's.")
  public @Nullable Spec sampler;

  @Option(
      names = "--resize",
      paramLabel = "SPEC",
      description =
          "What size to give them, such as 'fixed height=256 width=448'. It replaces the recipe's.")
  public @Nullable Spec resize;

  @Option(
      names = "--tensor",
      paramLabel = "WORDS",
      description = "Any of dtype, layout, mean and std, such as 'dtype=float16 layout=TCHW'.")
  @Nullable String tensor;

  @Option(
      names = "--audio",
      paramLabel = "WORDS",
      fallbackValue = "true",
      description =
          "Stores each clip's sound; alone, as 'rate=16000 channels=1 required=false'. false turns"
              + " a recipe's off.")
  public @Nullable String audio;

  @Option(
      names = "--measure",
      paramLabel = "NAMES",
      description = "Measures to store with each clip, such as motion,sharpness.")
  public @Nullable String measure;

  @Option(
      names = "--keep",
      paramLabel = "RULES",
      description =
          "Writes only the clips that pass all, such as 'motion>=0.5 source_height>=480'. They join"
              + " a recipe's rules; false turns those off.")
  public @Nullable String keep;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Seeds random sampling, and the order of videos in shards.")
  long seed;

  @Option(
      names = "--tolerance",
      paramLabel = "SECONDS",
      description = "Lets a frame move this far, to one that is cheaper to decode. 0 is exact.")
  double tolerance;

  @Option(
      names = "--maxRecordMiB",
      paramLabel = "N",
      description = "A larger clip is cut along time into parts.")
  long maxRecordMiB = 64;

  @Option(
      names = "--decoder",
      paramLabel = "NAMES",
      description = "auto, or decoders to try in order, such as nvdec,ffmpeg.")
  public String decoder = "auto";

  @Option(names = "--plugins", paramLabel = "JARS", description = PLUGINS_HELP)
  public @Nullable String plugins;

  @Option(
      names = "--hdr",
      paramLabel = "NAME",
      description =
          "What to do with HDR video: keep, tonemap or reject; else tonemap for MP4, and keep for"
              + " the rest.")
  @Nullable String hdr;

  @Option(
      names = "--squarePixels",
      description = "Stretches non-square pixels to square ones, as MP4 does unless this is false.")
  @Nullable Boolean squarePixels;

  @Option(
      names = "--deinterlace",
      description = "Makes whole frames of interlaced ones, as MP4 does unless this is false.")
  @Nullable Boolean deinterlace;

  @Option(
      names = "--cropBorders",
      description = "Removes each clip's black bars, before any measure and the resize.")
  public @Nullable Boolean cropBorders;

  @Option(
      names = "--onDamage",
      paramLabel = "NAME",
      description = "fail, or salvage the frames that do decode.")
  String onDamage = "fail";

  @Option(
      names = "--videoTimeoutSeconds",
      paramLabel = "N",
      description =
          "Time to look a video up, to plan it, and to decode it; else it grows with the work.")
  @Nullable Double timeoutSeconds;

  @Option(
      names = "--isolate",
      description = "Reads videos in child processes from the start, not only after a crash.")
  public boolean isolate;

  /**
   * The plugins and the recipe, which other flags depend on.
   *
   * @param spec the recipe's, as workers get it
   */
  record Loaded(PluginFiles files, @Nullable Spec spec, Optional<Recipe> recipe) {
    /** Returns what the recipe says of other flags. */
    Map<String, String> preset() {
      return recipe.map(Recipe::flags).orElse(Map.of());
    }
  }

  Loaded load(Storage storage) {
    PluginFiles files = new PluginFiles(storage, PluginJars.of(storage, plugins));
    if (recipe == null) {
      return new Loaded(files, null, Optional.empty());
    }
    Spec packed = files.pack(RecipeFactory.class, recipe);
    PluginInstance<Recipe> built =
        PluginInstance.from(
            Catalog.with(files.jars()), RecipeFactory.class, packed, RecipeFactory::create);
    return new Loaded(files, packed, Optional.of(built.instance()));
  }

  /** Returns the settings for rows that stay raw, of the frames that the recipe's own job sees. */
  public ClipSettings settings(Storage storage) {
    Loaded loaded = load(storage);
    String ofRecipe = loaded.preset().getOrDefault("encoding", RowSchema.RAW);
    return settings(
        storage,
        loaded,
        new RawEncoding(),
        0,
        Defaults.of(Flags.choice("--encoding", ofRecipe, FrameEncoding.BY_NAME)));
  }

  /** Returns the settings, after checking every spec against the plugins. */
  ClipSettings settings(
      Storage storage, Loaded loaded, FrameEncoding encoding, int quality, Defaults defaults) {
    Map<String, String> preset = loaded.preset();
    PluginFiles files = loaded.files();
    RecipeSpec specs =
        new RecipeSpec(
            loaded.spec(),
            sampler == null ? null : files.pack(SamplerFactory.class, sampler),
            resize == null ? null : files.pack(ResizerFactory.class, resize),
            Flags.parsed("--tensor", requireNonNullElse(tensor, ""), Spec::parseWords),
            defaults.sampler(),
            defaults.kernel());
    Curation curation = curation(preset, files);
    List<Spec> decoders =
        Flags.parsed("--decoder", decoder, ClipFlags::decoders).stream()
            .map(spec -> files.pack(DecoderFactory.class, spec))
            .toList();
    List<String> jars = files.jars();
    Optional<SoundFormat> ofRecipe = loaded.recipe().flatMap(Recipe::audio);
    ClipSettings settings =
        new ClipSettings(
            specs,
            encoding,
            quality,
            curation,
            Flags.parsed("--audio", requireNonNullElse(audio, ""), text -> Audio.of(text, ofRecipe))
                .orElse(null),
            seed,
            Flags.within("--tolerance", tolerance, 0, MAX_SECONDS),
            Flags.within("--maxRecordMiB", maxRecordMiB, 1, MAX_RECORD_MIB).intValue(),
            hdr == null ? defaults.hdr() : Flags.choice("--hdr", hdr, DecodeOptions.Hdr.class),
            requireNonNullElse(squarePixels, defaults.squarePixels()),
            requireNonNullElse(deinterlace, defaults.deinterlace()),
            requireNonNullElse(cropBorders, Boolean.parseBoolean(preset.get("cropBorders"))),
            Flags.choice("--onDamage", onDamage, Map.of("fail", false, "salvage", true)),
            decoders,
            jars,
            timeout(timeoutSeconds),
            storage);
    settings.check();
    return settings;
  }

  /** Adds {@code --measure} and {@code --keep} to those of a recipe. */
  private Curation curation(Map<String, String> preset, PluginFiles files) {
    List<Spec> own = measures(measure, files);
    Stream<Spec> others =
        measures(preset.get("measure"), files).stream().filter(spec -> !own.contains(spec));
    // A recipe's rules on the source follow from its own rate and sizes.
    boolean isReplaced = sampler != null || resize != null;
    List<KeepRule> ofRecipe =
        rules(preset.get("keep")).stream()
            .filter(rule -> !(isReplaced && SourceFact.NAMES.contains(rule.measure())))
            .toList();
    return new Curation(
        Stream.concat(others, own.stream()).toList(),
        "false".equalsIgnoreCase(keep) ? List.of() : KeepRule.over(ofRecipe, rules(keep)));
  }

  /** Reads specs with commas between; none stands for {@code auto}. */
  public static List<Spec> decoders(String text) {
    return text.equals("auto") ? List.of() : specs(text);
  }

  /** Reads {@code --videoTimeoutSeconds}; 0 stands for the default. */
  static double timeout(@Nullable Double seconds) {
    return seconds == null ? 0 : Flags.within("--videoTimeoutSeconds", seconds, 0.001, MAX_SECONDS);
  }

  /** Reads {@code --measure}. */
  static List<Spec> measures(@Nullable String flag, PluginFiles files) {
    return flag == null
        ? List.of()
        : Flags.parsed("--measure", flag, ClipFlags::specs).stream()
            .map(spec -> files.pack(ExtractorFactory.class, spec))
            .toList();
  }

  /** Reads {@code --keep}. */
  public static List<KeepRule> rules(@Nullable String flag) {
    return Flags.parsed("--keep", requireNonNullElse(flag, ""), KeepRule::parseAll);
  }

  private static List<Spec> specs(String text) {
    List<Spec> specs = new ArrayList<>();
    int start = 0;
    for (Matcher next = VALUE_OR_BREAK.matcher(text); next.find(); ) {
      if (!next.group().startsWith("=")) {
        specs.add(Spec.parse(text.substring(start, next.start())));
        start = next.end();
      }
    }
    specs.add(Spec.parse(text.substring(start)));
    return specs;
  }
}
