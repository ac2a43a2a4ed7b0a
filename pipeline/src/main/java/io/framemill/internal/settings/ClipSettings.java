package io.framemill.internal.settings;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.SourceCrop;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Field;
import io.framemill.spi.Size;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that decides what rows a video gives, and how it is read to get them. */
public record ClipSettings(
    RecipeSpec recipeSpec,
    FrameEncoding encoding,
    int quality,
    Curation curation,
    @Nullable Audio audio,
    long seed,
    double tolerance,
    int maxRecordMiB,
    DecodeOptions.Hdr hdr,
    boolean squarePixels,
    boolean deinterlace,
    boolean cropBorders,
    boolean salvage,
    List<Spec> decoders,
    List<String> pluginJars,
    double timeoutSeconds,
    Storage storage)
    implements Serializable {

  public DecoderChain decoderChain() {
    return DecoderChain.of(catalog(), decoders);
  }

  /** Returns these settings with other decoders. */
  public ClipSettings with(List<Spec> otherDecoders) {
    return new ClipSettings(
        recipeSpec,
        encoding,
        quality,
        curation,
        audio,
        seed,
        tolerance,
        maxRecordMiB,
        hdr,
        squarePixels,
        deinterlace,
        cropBorders,
        salvage,
        otherDecoders,
        pluginJars,
        timeoutSeconds,
        storage);
  }

  /** Returns the form in which rows store sound, if they do. */
  public Optional<SoundFormat> storedSound() {
    return Optional.ofNullable(audio).map(Audio::format);
  }

  /** Moves a row's sound into its frames' file, if the encoding keeps it there. */
  public Row withSoundInPlace(Row row) throws VideoException, IOException {
    return audio == null ? row : encoding.withSoundInPlace(row, audio.format());
  }

  /** Returns whether sound is read: for the rows, or for an extractor. */
  public boolean readsSound() {
    return audio != null
        || curation.extractors(catalog()).stream()
            .anyMatch(built -> built.instance() instanceof SoundExtractor);
  }

  public long maxRecordBytes() {
    return (long) maxRecordMiB << 20;
  }

  public Catalog catalog() {
    return Catalog.with(pluginJars);
  }

  /**
   * Builds the plugins, with a manifest row's parameters laid over the flags'.
   *
   * @throws UsageException if they do not fit
   */
  public ResolvedRecipe recipe(Map<String, String> rowParameters) {
    ResolvedRecipe recipe = ResolvedRecipe.of(catalog(), recipeSpec, rowParameters);
    if (encoding.type() != Field.Type.TENSOR && recipe.tensor().dtype() != Dtype.UINT8) {
      throw new UsageException(
          "--encoding="
              + encoding.name()
              + " needs uint8, not "
              + recipe.tensor().dtype()
              + "; use --encoding=raw, or --tensor='dtype=uint8 mean= std='");
    }
    return recipe;
  }

  /**
   * Builds every plugin once.
   *
   * @throws UsageException if the settings do not fit them, or each other
   */
  public void check() {
    for (Size size : recipe(Map.of()).resizer().instance().knownSizes()) {
      encoding
          .refusal(size)
          .ifPresent(
              refusal -> {
                throw new UsageException("--encoding=" + encoding.name() + ": " + refusal);
              });
    }
    curation.checked(catalog());
    if (cropBorders) {
      checkCropping();
    }
    storedSound().ifPresent(this::check);
    decoderChain();
  }

  private void checkCropping() {
    recipe(Map.of())
        .conditioned()
        .ifPresent(
            recipe -> {
              throw new UsageException(
                  "--cropBorders: the recipe %s has an image or a mask beside each clip, which would keep the bars; leave that flag out"
                      .formatted(recipe.spec().name()));
            });
    if (curation.storedFields(catalog()).stream()
        .anyMatch(field -> field.name().equals(SourceCrop.FIELD.name()))) {
      throw new UsageException(
          "--measure gives "
              + SourceCrop.FIELD.name()
              + ", as --cropBorders does; rename that field");
    }
  }

  private void check(SoundFormat sound) {
    encoding
        .refusal(sound)
        .ifPresent(
            refusal -> {
              throw new UsageException("--audio: " + refusal);
            });
    for (Field field : schema().fields()) {
      if (field.type() != Field.Type.NUMBER && SoundTensor.isReserved(field.name())) {
        throw new UsageException(
            "--measure gives " + field.name() + ", as --audio does; rename that field");
      }
    }
  }

  public RowSchema schema() {
    List<Field> fields = new ArrayList<>(curation.storedFields(catalog()));
    if (cropBorders) {
      fields.add(SourceCrop.FIELD);
    }
    return new RowSchema(encoding.type(), fields);
  }

  /** Returns, by flag, the settings that shape rows, spelled so that equal ones have equal text. */
  public Map<String, String> describe() {
    Map<String, String> described = new LinkedHashMap<>(recipe(Map.of()).describe());
    described.put("encoding", encoding.name());
    encoding.qualityFlag().ifPresent(flag -> described.put(flag, String.valueOf(quality)));
    described.put("seed", String.valueOf(seed));
    described.put("maxRecordMiB", String.valueOf(maxRecordMiB));
    described.put("hdr", Words.of(hdr));
    described.put("squarePixels", String.valueOf(squarePixels));
    described.put("onDamage", salvage ? "salvage" : "fail");

    if (deinterlace) {
      described.put("deinterlace", "true");
    }
    if (cropBorders) {
      described.put("cropBorders", "true");
    }
    if (tolerance > 0) {
      described.put("tolerance", Words.number(tolerance));
    }
    if (audio != null) {
      described.put("audio", audio.toString());
    }
    described.putAll(curation.describe(catalog()));
    return described;
  }
}
