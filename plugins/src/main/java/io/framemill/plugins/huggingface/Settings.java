package io.framemill.plugins.huggingface;

import static java.util.function.Function.identity;

import io.framemill.plugins.kernel.Kernels;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Size;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parameters, which are named for a processor's fields where those are clear. */
final class Settings {
  /** The value of {@code num_frames} that stands for no sampling. */
  static final String ALL = "all";

  static final Parameter<String> CONFIG =
      Parameter.of(
              "config",
              "a folder or a file",
              identity(),
              "A checkpoint's folder, or its processor's JSON file.")
          .optional();
  static final Parameter<Processor> PROCESSOR =
      Parameter.choice(
              "processor",
              List.of(Processor.values()),
              "The processor's class; else the one that config names.")
          .optional();

  static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second; of images, the rate that they have.")
          .optional();
  static final Parameter<String> NUM_FRAMES =
      Parameter.of(
              "num_frames",
              "an integer from 1, or all",
              Settings::countOrAll,
              "Frames to take in place of fps, or all.")
          .insteadOf(FPS);
  static final Parameter<Integer> MIN_FRAMES =
      integer("min_frames", "The fewest frames to take by fps.");
  static final Parameter<Integer> MAX_FRAMES =
      integer("max_frames", "The most frames to take by fps.");
  static final Parameter<Double> MAX_DURATION =
      Parameter.positive(
              "max_duration",
              "GLM-4V spreads this many seconds' worth of frames over a longer video.")
          .optional();
  static final Parameter<Double> INITIAL_SHIFT =
      Parameter.nonNegative(
              "initial_shift", "InternVL's first frame; else the middle of the first part.")
          .optional();
  static final Parameter<Integer> TEMPORAL_PATCH_SIZE =
      integer("temporal_patch_size", "The frames in a patch.");

  static final Parameter<Integer> SHORTEST_EDGE =
      integer("shortest_edge", "The length of the short side, before any crop.");
  static final Parameter<Integer> LONGEST_EDGE =
      integer("longest_edge", "The most for the long side.");
  static final Parameter<Size> SIZE =
      size("size", "A size to stretch frames to, in place of those two.").insteadOf(SHORTEST_EDGE);
  static final Parameter<Size> CROP_SIZE =
      size("crop_size", "The size to cut from the middle.").optional();
  static final Parameter<Integer> MAX_IMAGE_SIZE =
      integer("max_image_size", "The side of SmolVLM's square.");
  static final Parameter<Integer> MIN_PIXELS =
      integer(
          "min_pixels", "The least area, which Qwen's and GLM's files call size.shortest_edge.");
  static final Parameter<Integer> MAX_PIXELS =
      integer("max_pixels", "The largest area: a frame's for Qwen2VL, and else the whole clip's.");
  static final Parameter<Integer> PATCH_SIZE = integer("patch_size", "The side of a patch.");
  static final Parameter<Integer> MERGE_SIZE =
      integer("merge_size", "The patches along a token's side.");
  static final Parameter<Boolean> CAP_PIXELS =
      Parameter.flag(
              "cap_pixels_per_frame",
              "Whether Qwen also keeps to max_video_tokens, as it does from transformers 5.22 on.")
          .optional();
  static final Parameter<Integer> MAX_VIDEO_TOKENS =
      integer("max_video_tokens", "That cap: a clip's for Qwen2VL, and a frame's for Qwen3VL.");
  static final Parameter<Integer> MAX_SOFT_TOKENS =
      Parameter.choice(
              "max_soft_tokens",
              List.of(70, 140, 280, 560, 1120),
              "The most tokens in a frame of Gemma's.")
          .optional();
  static final Parameter<Integer> POOLING_KERNEL_SIZE =
      integer("pooling_kernel_size", "The patches along the side of such a token.");
  static final Parameter<Boolean> DO_RESIZE =
      Parameter.flag("do_resize", "With false, frames are not scaled.").optional();
  static final Parameter<Boolean> DO_CENTER_CROP =
      Parameter.flag("do_center_crop", "With false, they are not cropped.").optional();
  static final Parameter<Kernel> KERNEL =
      Kernels.parameter("How to scale; else as the field resample says.").optional();

  static final List<Parameter<?>> OF_FRAMES =
      List.of(
          CONFIG,
          PROCESSOR,
          FPS,
          NUM_FRAMES,
          MIN_FRAMES,
          MAX_FRAMES,
          MAX_DURATION,
          INITIAL_SHIFT,
          TEMPORAL_PATCH_SIZE);
  static final List<Parameter<?>> OF_SIZE =
      List.of(
          CONFIG,
          PROCESSOR,
          TEMPORAL_PATCH_SIZE,
          SHORTEST_EDGE,
          LONGEST_EDGE,
          SIZE,
          CROP_SIZE,
          MAX_IMAGE_SIZE,
          MIN_PIXELS,
          MAX_PIXELS,
          PATCH_SIZE,
          MERGE_SIZE,
          CAP_PIXELS,
          MAX_VIDEO_TOKENS,
          MAX_SOFT_TOKENS,
          POOLING_KERNEL_SIZE,
          DO_RESIZE,
          DO_CENTER_CROP,
          KERNEL);
  static final List<Parameter<?>> EVERY =
      Stream.of(OF_FRAMES, OF_SIZE).flatMap(List::stream).distinct().toList();

  /** What each setting takes the place of. */
  private static final Map<Parameter<?>, List<Parameter<?>>> RIVALS =
      Map.of(
          FPS, List.of(NUM_FRAMES),
          NUM_FRAMES, List.of(FPS),
          SIZE, List.of(SHORTEST_EDGE, LONGEST_EDGE),
          SHORTEST_EDGE, List.of(SIZE),
          CROP_SIZE, List.of(DO_CENTER_CROP));

  private Settings() {}

  private static Parameter<Integer> integer(String name, String help) {
    return Parameter.integer(name, 1, help).optional();
  }

  private static Parameter<Size> size(String name, String help) {
    return Parameter.of(
        name,
        "a side, or HEIGHTxWIDTH",
        text -> Geometry.parseSize(text.matches("\\d+") ? text + "x" + text : text),
        help);
  }

  private static String countOrAll(String text) {
    return text.equals(ALL) ? ALL : Parameter.integer("count", 1, "").parse(text).toString();
  }

  /** Returns some values, and those of a base that they do not replace. */
  static Map<String, String> over(Map<String, String> base, Map<String, String> values) {
    Map<String, String> all = new LinkedHashMap<>(base);
    RIVALS.forEach(
        (setting, rivals) -> {
          if (values.containsKey(setting.name())) {
            all.keySet().removeAll(names(rivals));
          }
        });
    all.putAll(values);
    return all;
  }

  static List<String> names(List<Parameter<?>> parameters) {
    return parameters.stream().map(Parameter::name).toList();
  }
}
