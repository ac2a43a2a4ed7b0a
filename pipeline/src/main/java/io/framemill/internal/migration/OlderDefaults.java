package io.framemill.internal.migration;

import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.settings.Defaults;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Spec;
import java.util.Map;

/** A dataset goes on with the value that it has stored, where a default has changed since. */
public final class OlderDefaults {
  private static final Spec FORMER_SHOTS = Spec.parse("shots detector=adaptive");

  private OlderDefaults() {}

  /** Returns whether a dataset with such settings could have been made with other defaults. */
  public static boolean haveChangedFor(ClipSettings settings) {
    return settings.encoding().isForViewing()
        || settings.recipe(Map.of()).sampler().spec().name().equals(FORMER_SHOTS.name());
  }

  /** Returns today's defaults, as they hold for a dataset with some stored settings. */
  public static Defaults of(Defaults today, Map<String, String> stored) {
    Spec sampler = Spec.parse(stored.getOrDefault("sampler", "none"));
    boolean keepsDetector =
        sampler.name().equals(FORMER_SHOTS.name())
            && sampler.values().entrySet().containsAll(FORMER_SHOTS.values().entrySet());
    boolean keepsKernel =
        Defaults.AUTO_KERNEL.equals(
            Spec.parse(stored.getOrDefault("resize", "none")).values().get("kernel"));
    return new Defaults(
        "keep".equals(stored.get("hdr")) ? DecodeOptions.Hdr.KEEP : today.hdr(),
        today.squarePixels() && !"false".equals(stored.get("squarePixels")),
        today.deinterlace() && (stored.isEmpty() || stored.containsKey("deinterlace")),
        keepsDetector ? FORMER_SHOTS : null,
        keepsKernel ? Defaults.AUTO_KERNEL : today.kernel());
  }
}
