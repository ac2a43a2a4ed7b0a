package io.framemill.internal.config;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.Choice;
import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.plugin.Treatment;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Encoding;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that decides what rows a video gives, and how it is read to get them. */
public record Settings(
    Choice choice,
    Encoding encoding,
    int jpegQuality,
    long seed,
    int maxRecordMiB,
    DecodeOptions.Hdr hdr,
    boolean squarePixels,
    boolean salvage,
    List<Spec> decoders,
    List<String> pluginJars,
    double timeoutSeconds,
    Storage storage)
    implements Serializable {
  /** The flags that make sense for one video alone. */
  public static final List<String> KEYS =
      Flags.withCommon(
          Flags.ID_KEY,
          Flag.RECIPE.key(),
          Flag.SAMPLER.key(),
          Flag.RESIZE.key(),
          Flag.TENSOR.key(),
          Flag.SEED.key(),
          Flag.MAX_RECORD_MIB.key(),
          Flag.HDR.key(),
          Flag.SQUARE_PIXELS.key(),
          Flag.ON_DAMAGE.key(),
          Flag.DECODER.key(),
          Flag.PLUGINS.key(),
          Flag.VIDEO_TIMEOUT.key(),
          Flag.ISOLATE.key());

  private static final int MAX_RECORD_MIB = 1024;
  private static final double MAX_TIMEOUT_SECONDS = 1e7;

  /** Reads the flags, and checks every spec against the plugins. */
  public static Settings of(Flags flags) {
    Storage storage = flags.storage();
    Settings settings =
        new Settings(
            new Choice(
                flags.parsed(Flag.RECIPE, Spec::parse).orElse(null),
                flags.parsed(Flag.SAMPLER, Spec::parse).orElse(null),
                flags.parsed(Flag.RESIZE, Spec::parse).orElse(null),
                flags.parsed(Flag.TENSOR, Spec::parseWords).orElse(Map.of())),
            flags.choice(Flag.ENCODING, Encoding.class),
            (int) flags.integer(Flag.JPEG_QUALITY, 1, 100),
            flags.integer(Flag.SEED, Long.MIN_VALUE, Long.MAX_VALUE),
            (int) flags.integer(Flag.MAX_RECORD_MIB, 1, MAX_RECORD_MIB),
            flags.choice(Flag.HDR, DecodeOptions.Hdr.class),
            flags.isSet(Flag.SQUARE_PIXELS),
            flags.choice(Flag.ON_DAMAGE, List.of("fail", "salvage")).equals("salvage"),
            flags.parsed(Flag.DECODER, Settings::decoders).orElseThrow(),
            PluginJars.of(flags),
            flags.find(Flag.VIDEO_TIMEOUT).isPresent()
                ? flags.number(Flag.VIDEO_TIMEOUT, 0.001, MAX_TIMEOUT_SECONDS)
                : 0,
            storage);
    settings.treatment(Map.of());
    settings.decoderChain();
    return settings;
  }

  /** Reads specs with commas between; none stands for {@code auto}. */
  private static List<Spec> decoders(String text) {
    if (text.equals("auto")) {
      return List.of();
    }
    return Arrays.stream(text.split(",|(?<=\\S)\\s+(?=[^=\\s,]+(\\s|,|$))", -1))
        .map(Spec::parse)
        .toList();
  }

  public DecoderChain decoderChain() {
    return DecoderChain.of(catalog(), decoders);
  }

  public Catalog catalog() {
    return Catalog.with(pluginJars);
  }

  /**
   * Builds the plugins, with a manifest row's parameters laid over the flags'.
   *
   * @throws UsageException if they do not fit
   */
  public Treatment treatment(Map<String, String> rowParameters) {
    Treatment treatment = Treatment.of(catalog(), choice, rowParameters);
    if (encoding != Encoding.RAW && treatment.tensor().dtype() != Dtype.UINT8) {
      throw new UsageException(
          "--encoding="
              + encoding
              + " needs uint8, not "
              + treatment.tensor().dtype()
              + "; use --encoding=raw, or --tensor='dtype=uint8 mean= std='");
    }
    return treatment;
  }

  /** Returns, by flag, the settings that shape rows, spelled so that equal ones have equal text. */
  public Map<String, String> describe() {
    Map<String, String> described = new LinkedHashMap<>(treatment(Map.of()).describe());
    described.put(Flag.ENCODING.key(), encoding.toString());
    if (encoding == Encoding.JPEG) {
      described.put(Flag.JPEG_QUALITY.key(), String.valueOf(jpegQuality));
    }
    described.put(Flag.SEED.key(), String.valueOf(seed));
    described.put(Flag.MAX_RECORD_MIB.key(), String.valueOf(maxRecordMiB));
    described.put(Flag.HDR.key(), Words.of(hdr));
    described.put(Flag.SQUARE_PIXELS.key(), String.valueOf(squarePixels));
    described.put(Flag.ON_DAMAGE.key(), salvage ? "salvage" : "fail");
    return described;
  }
}
