package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.settings.Audio;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Reason;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code dataset.json}.
 *
 * @param id see {@link Dataset#id}; null if it was not recorded
 * @param complete whether the last run came to its end, so that the ledger and counts are current
 * @param settings by flag, those that shape rows
 * @param idPrefixes each {@code --idPrefix} that videos were added with
 * @param textColumns what each {@code --columns} said of the label and the caption, the latest
 *     first
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Descriptor(
    int formatVersion,
    @Nullable String id,
    boolean complete,
    Map<String, String> settings,
    Map<String, Long> labelMap,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> idPrefixes,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Map<String, String>> textColumns,
    Map<String, String> versions,
    @Nullable Counts counts,
    @Nullable LastRun lastRun) {
  public static final int FORMAT_VERSION = 1;

  /** The file leaves out what is empty. */
  public Descriptor {
    idPrefixes = requireNonNullElse(idPrefixes, List.of());
    textColumns = requireNonNullElse(textColumns, List.of());
  }

  /**
   * What the dataset holds.
   *
   * @param statuses videos by status
   * @param reasons videos by the reason why they gave no rows, or not all
   * @param decoders videos by the decoder that served
   * @param fallbacks videos by the decoder that was passed over
   * @param warned videos that have a warning
   * @param warnings those videos by the wording of a warning, without its numbers
   * @param dropped clips by the first rule that they failed
   */
  public record Counts(
      long videos,
      long clips,
      long rows,
      long shards,
      long bytes,
      Map<String, Long> statuses,
      Map<String, Group> reasons,
      Map<String, Long> decoders,
      Map<String, Group> fallbacks,
      long warned,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Group> warnings,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> dropped) {
    public Counts {
      warnings = requireNonNullElse(warnings, Map.of());
      dropped = requireNonNullElse(dropped, Map.of());
    }

    public long videosWith(Reason reason) {
      return reasons.getOrDefault(reason.toString(), new Group(0, "")).videos;
    }
  }

  /** Some videos, and the message of one of them. */
  public record Group(long videos, String example) implements Serializable {
    public Group plus(Group other) {
      return new Group(
          videos + other.videos, example.compareTo(other.example) <= 0 ? example : other.example);
    }
  }

  /**
   * What the last run was given, and how many of those videos failed or are stale.
   *
   * @param unlisted the videos that it was not given, and left as they were
   * @param pruned those that it was not given, and removed
   */
  public record LastRun(
      String name, long videos, long failed, long stale, long unlisted, long pruned) {}

  /** Returns what the values of the dataset's pixels mean. */
  public TensorFormat tensor() {
    return TensorFormat.of(Spec.parseWords(settings.getOrDefault("tensor", "")));
  }

  /** Returns the form of the dataset's sound, if it stores any. */
  public Optional<SoundFormat> sound() {
    return Audio.of(settings.getOrDefault("audio", ""), Optional.empty()).map(Audio::format);
  }

  public Descriptor unfinished() {
    return new Descriptor(
        formatVersion,
        id,
        false,
        settings,
        labelMap,
        idPrefixes,
        textColumns,
        versions,
        null,
        null);
  }

  public Descriptor finished(Counts finalCounts, LastRun run) {
    return new Descriptor(
        formatVersion,
        id,
        true,
        settings,
        labelMap,
        idPrefixes,
        textColumns,
        versions,
        finalCounts,
        run);
  }

  /** Names the first setting in which another dataset would differ from this one. */
  public Optional<String> difference(
      Map<String, String> otherSettings, Map<String, Long> otherLabels) {
    Function<@Nullable String, String> value = text -> text == null ? "none" : "'" + text + "'";
    return Stream.concat(otherSettings.keySet().stream(), settings.keySet().stream())
        .filter(key -> !Objects.equals(settings.get(key), otherSettings.get(key)))
        .findFirst()
        .map(
            key ->
                "--"
                    + key
                    + " is "
                    + value.apply(settings.get(key))
                    + " there, but "
                    + value.apply(otherSettings.get(key))
                    + " now")
        .or(
            () ->
                labelMap.equals(otherLabels)
                    ? Optional.empty()
                    : Optional.of("--labelMap differs from the one stored there"));
  }
}
