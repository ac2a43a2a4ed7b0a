package io.framemill.plugins.huggingface;

import static io.framemill.plugins.huggingface.Settings.CROP_SIZE;
import static io.framemill.plugins.huggingface.Settings.DO_CENTER_CROP;
import static io.framemill.plugins.huggingface.Settings.FPS;
import static io.framemill.plugins.huggingface.Settings.INITIAL_SHIFT;
import static io.framemill.plugins.huggingface.Settings.KERNEL;
import static io.framemill.plugins.huggingface.Settings.LONGEST_EDGE;
import static io.framemill.plugins.huggingface.Settings.MAX_FRAMES;
import static io.framemill.plugins.huggingface.Settings.MAX_IMAGE_SIZE;
import static io.framemill.plugins.huggingface.Settings.MAX_PIXELS;
import static io.framemill.plugins.huggingface.Settings.MIN_PIXELS;
import static io.framemill.plugins.huggingface.Settings.NUM_FRAMES;
import static io.framemill.plugins.huggingface.Settings.SHORTEST_EDGE;
import static io.framemill.plugins.huggingface.Settings.SIZE;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.plugins.kernel.TorchvisionKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The fields of a video processor, as a checkpoint has saved them. A null stands for the class's
 * own value.
 *
 * @param file where they are from, for messages
 */
record ProcessorConfig(String file, JsonNode fields) {
  /** Those that are read here under other names than the settings that they give. */
  private static final Set<String> TRANSLATED =
      Set.of("do_sample_frames", "video_sampling", "default_to_square", "resample");

  /** Those that leave a video's frames as they are until they are normalised. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          String.join(
              "|",
              // Bookkeeping.
              "_.*|.*_type|processor_class|auto_map|transformers_version|model_valid_processing_keys",
              "(input_)?data_format|device|disable_grouping|return_.*|video_metadata",
              // What follows the crop.
              "do_(convert_rgb|normalize|pad|rescale|zero_centering)|image_(mean|std)|offset|rescale_factor",
              "pad_size|use_token_compression",
              // Images and sound, where one file serves all.
              "crop_to_patches|do_image_splitting|image_grid_pinpoints|image_seq_length|(max|min)_patches",
              "aspect_ratio_setting|max_num_tiles|tile_size|chunk_length|dither|feature_size|hop_length|n_fft|n_samples",
              "nb_max_frames|padding_(side|value)|sampling_rate"));

  /** Pillow's numbers. Before 0.27, torchvision has no Lanczos, and the processors take bicubic. */
  private static final Map<String, Kernel> RESAMPLE =
      Map.of(
          "1",
          TorchvisionKernel.BICUBIC,
          "2",
          TorchvisionKernel.BILINEAR,
          "3",
          TorchvisionKernel.BICUBIC);

  /**
   * Returns the settings that a class makes of these fields. As there, it ignores those of others.
   *
   * @param overridden the names of those that the user has given instead
   */
  Map<String, String> settingsOf(Processor processor, Set<String> overridden) {
    refuseUnknownFields();
    Map<String, String> settings = new LinkedHashMap<>();
    for (String name : Settings.names(Settings.EVERY)) {
      field(name)
          .filter(JsonNode::isValueNode)
          .ifPresent(value -> settings.put(name, value.asText()));
    }
    readFrames(processor, settings);
    readSizes(processor, settings);
    if (!overridden.contains(KERNEL.name())) {
      field("resample").ifPresent(number -> settings.put(KERNEL.name(), kernel(number)));
    }
    settings.keySet().retainAll(processor.takes());
    try {
      Arguments.of(Settings.EVERY, settings);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
    return settings;
  }

  private Optional<JsonNode> field(String name) {
    return Optional.ofNullable(fields.get(name)).filter(value -> !value.isNull());
  }

  private void refuseUnknownFields() {
    List<String> known = Settings.names(Settings.EVERY);
    List<String> unknown =
        fields.properties().stream()
            .map(Map.Entry::getKey)
            .filter(name -> field(name).isPresent() && !HARMLESS.matcher(name).matches())
            .filter(name -> !known.contains(name) && !TRANSLATED.contains(name))
            .toList();
    if (!unknown.isEmpty()) {
      throw notUnderstood(
          String.join(" and ", unknown), "if it does not, take it out of a copy of the file");
    }
  }

  private void readFrames(Processor processor, Map<String, String> settings) {
    boolean byDefault = !Settings.ALL.equals(processor.defaults().get(NUM_FRAMES.name()));
    boolean samples = fields.path("do_sample_frames").asBoolean(byDefault);
    if (processor.frames() == FrameRule.WITHIN_MARGINS) {
      field(NUM_FRAMES.name()).ifPresent(most -> settings.put(MAX_FRAMES.name(), most.asText()));
      for (Parameter<?> setting : List.of(FPS, MAX_FRAMES)) {
        field("video_sampling")
            .map(all -> all.get(setting.name()))
            .ifPresent(value -> settings.put(setting.name(), value.asText()));
      }
      // SmolVLM's chat template turns sampling on wherever there is a rate.
      samples |= settings.containsKey(FPS.name());
    }
    if (!samples) {
      settings.put(NUM_FRAMES.name(), Settings.ALL);
    } else if (!processor.frames().takesACount()) {
      settings.remove(NUM_FRAMES.name());
    }
    // A saved file has the class's rate beside the count that its author set.
    if (settings.containsKey(NUM_FRAMES.name())) {
      settings.remove(FPS.name());
    }
    settings.remove(INITIAL_SHIFT.name(), "true");
    settings.replace(INITIAL_SHIFT.name(), "false", "0");
  }

  private void readSizes(Processor processor, Map<String, String> settings) {
    settings.keySet().removeAll(Settings.names(List.of(SIZE, SHORTEST_EDGE, LONGEST_EDGE)));
    Optional<JsonNode> size =
        field(SIZE.name()).or(() -> field("video_sampling").map(all -> all.get("video_size")));
    switch (processor.size()) {
      case SCALE_AND_CROP, THROUGH_LONG_SIDE ->
          size.ifPresent(it -> readSides(processor, it, settings));
      // Only these classes let min_pixels and max_pixels override the size.
      case FRAME_AREA, SHARED_AREA -> areas(size).forEach(settings::putIfAbsent);
      case CLIP_AREA, CAPPED_CLIP_AREA -> {
        settings.keySet().removeAll(Settings.names(List.of(MIN_PIXELS, MAX_PIXELS)));
        settings.putAll(areas(size));
      }
      case CROP_WITH_MARGIN, PATCH_BUDGET -> {}
    }
    field(MAX_IMAGE_SIZE.name())
        .map(it -> it.get(LONGEST_EDGE.name()))
        .ifPresent(side -> settings.put(MAX_IMAGE_SIZE.name(), side.asText()));
    field(CROP_SIZE.name())
        .filter(any -> processor.takes().contains(CROP_SIZE.name()))
        .ifPresent(
            crop -> {
              settings.put(CROP_SIZE.name(), fixed(CROP_SIZE.name(), crop));
              settings.putIfAbsent(
                  DO_CENTER_CROP.name(),
                  String.valueOf(processor.defaults().containsKey(CROP_SIZE.name())));
            });
    // Files that say the same in other words then give equal settings.
    settings.remove(DO_CENTER_CROP.name(), "true");
    settings.remove(Settings.DO_RESIZE.name(), "true");
  }

  private void readSides(Processor processor, JsonNode size, Map<String, String> settings) {
    boolean isSquare =
        fields
            .path("default_to_square")
            .asBoolean(
                processor.defaults().containsKey(SIZE.name())
                    && processor != Processor.LLAVA_ONEVISION);
    Map<String, String> edges =
        size.isNumber() && !isSquare ? Map.of(SHORTEST_EDGE.name(), size.asText()) : edges(size);
    settings.putAll(edges.isEmpty() ? Map.of(SIZE.name(), fixed(SIZE.name(), size)) : edges);
  }

  private static Map<String, String> edges(JsonNode size) {
    return Stream.of(SHORTEST_EDGE.name(), LONGEST_EDGE.name())
        .filter(size::hasNonNull)
        .collect(toMap(identity(), key -> size.get(key).asText()));
  }

  private Map<String, String> areas(Optional<JsonNode> size) {
    Map<String, String> areas = new HashMap<>();
    size.map(ProcessorConfig::edges)
        .orElse(Map.of())
        .forEach(
            (edge, area) ->
                areas.put(
                    (edge.equals(SHORTEST_EDGE.name()) ? MIN_PIXELS : MAX_PIXELS).name(), area));
    if (size.isPresent() && areas.isEmpty() && field(MAX_PIXELS.name()).isEmpty()) {
      throw notUnderstood("size " + size.get(), "give it a shortest_edge and a longest_edge");
    }
    return areas;
  }

  /** Reads a side, a pair, or a height and a width. */
  private String fixed(String name, JsonNode size) {
    if (size.isNumber()) {
      return size.asText();
    }
    JsonNode height = size.isArray() ? size.path(0) : size.path("height");
    JsonNode width = size.isArray() ? size.path(1) : size.path("width");
    if (!height.isNumber() || !width.isNumber()) {
      throw notUnderstood(name + " " + size, "give it a height and a width in a copy of the file");
    }
    return height.asText() + "x" + width.asText();
  }

  private String kernel(JsonNode resample) {
    return Optional.ofNullable(RESAMPLE.get(resample.asText()))
        .orElseThrow(() -> notUnderstood("resample " + resample, "choose a kernel="))
        .toString();
  }

  private IllegalArgumentException notUnderstood(String what, String wayOut) {
    return new IllegalArgumentException(
        "%s has %s, which is not understood and may change the frames; %s"
            .formatted(file, what, wayOut));
  }
}
