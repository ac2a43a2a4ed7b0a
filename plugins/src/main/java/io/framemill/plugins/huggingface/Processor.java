package io.framemill.plugins.huggingface;

import io.framemill.plugins.kernel.TorchvisionKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.Sampler;
import io.framemill.spi.Spec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The classes of video processor: the rules of each, and the values that its source sets. */
public enum Processor {
  GEMMA4(
      "Gemma4",
      "gemma4",
      FrameRule.STARTS,
      SizeRule.PATCH_BUDGET,
      "num_frames=32 patch_size=16 max_soft_tokens=70 pooling_kernel_size=3"),
  GLM4V(
      "Glm4v",
      "glm4v glm4v_moe",
      FrameRule.TICKS,
      SizeRule.CLIP_AREA,
      "fps=2 max_duration=300 " + Shared.GLM),
  GLM46V("Glm46V", "glm46v", FrameRule.BY_DURATION, SizeRule.CLIP_AREA, Shared.GLM),
  INSTRUCT_BLIP(
      "InstructBlipVideo",
      "instructblip instructblipvideo",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      "num_frames=all size=384"),
  INTERN_VL(
      "InternVL",
      "internvl",
      FrameRule.MIDDLES,
      SizeRule.SCALE_AND_CROP,
      "num_frames=all size=384"),
  LLAVA_NEXT_VIDEO(
      "LlavaNextVideo",
      "llava_next_video",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      Shared.CROP_224),
  LLAVA_ONEVISION(
      "LlavaOnevision",
      "llava_onevision videoprism",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      "num_frames=all size=384"),
  PERCEPTION_LM(
      "PerceptionLM",
      "perception_lm",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      "num_frames=all size=448"),
  QWEN2_VL(
      "Qwen2VL",
      "qwen2_vl qwen2_5_vl qwen2_5_omni qwen3_omni_moe",
      FrameRule.STARTS_IN_PATCHES,
      SizeRule.FRAME_AREA,
      "max_frames=768 temporal_patch_size=2 cap_pixels_per_frame=false max_video_tokens=128000 "
          + Shared.QWEN2),
  QWEN3_VL(
      "Qwen3VL",
      "qwen3_vl qwen3_vl_moe qwen3_5 qwen3_5_moe",
      FrameRule.END_TO_END,
      SizeRule.CAPPED_CLIP_AREA,
      "fps=2 min_frames=4 max_frames=768 temporal_patch_size=2 patch_size=16 merge_size=2"
          + " min_pixels=131072 max_pixels=786432 cap_pixels_per_frame=false max_video_tokens=768"),
  /** Its source sets no rate, so these are SmolVLM2's. */
  SMOL_VLM(
      "SmolVLM",
      "smolvlm",
      FrameRule.WITHIN_MARGINS,
      SizeRule.THROUGH_LONG_SIDE,
      "fps=1 max_frames=64 longest_edge=1456 max_image_size=364"),
  TIMESFORMER(
      "Timesformer",
      "timesformer",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      Shared.CROP_224 + Shared.BILINEAR),
  VIDEO_LLAMA3(
      "VideoLlama3",
      "video_llama_3",
      FrameRule.STARTS_IN_PATCHES,
      SizeRule.SHARED_AREA,
      "max_frames=180 temporal_patch_size=1 " + Shared.QWEN2),
  VIDEO_LLAVA(
      "VideoLlava", "video_llava", FrameRule.STARTS, SizeRule.SCALE_AND_CROP, Shared.CROP_224),
  VIDEO_MAE(
      "VideoMAE",
      "videomae",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      Shared.CROP_224 + Shared.BILINEAR),
  VIVIT(
      "Vivit",
      "vivit",
      FrameRule.STARTS,
      SizeRule.SCALE_AND_CROP,
      "num_frames=all shortest_edge=256 crop_size=224" + Shared.BILINEAR),
  VJEPA2(
      "VJEPA2",
      "vjepa2",
      FrameRule.STARTS,
      SizeRule.CROP_WITH_MARGIN,
      "num_frames=all crop_size=256" + Shared.BILINEAR);

  private static final class Shared {
    static final String CROP_224 = "num_frames=all shortest_edge=224 crop_size=224";
    static final String BILINEAR = " kernel=torchvision-bilinear";
    static final String QWEN2 =
        "num_frames=all min_frames=4 patch_size=14 merge_size=2 min_pixels=100352"
            + " max_pixels=602112";
    static final String GLM =
        "temporal_patch_size=2 patch_size=14 merge_size=2 min_pixels=12544 max_pixels=47040000";
  }

  private final String stem;
  private final String modelTypes;
  private final FrameRule frames;
  private final SizeRule size;
  private final String defaults;

  Processor(String stem, String modelTypes, FrameRule frames, SizeRule size, String defaults) {
    this.stem = stem;
    this.modelTypes = modelTypes;
    this.frames = frames;
    this.size = size;
    this.defaults = defaults;
  }

  static Optional<Processor> named(String name) {
    return Arrays.stream(values()).filter(it -> it.toString().equals(name)).findFirst();
  }

  static Optional<Processor> ofModelType(String type) {
    return Arrays.stream(values())
        .filter(it -> List.of(it.modelTypes.split(" ")).contains(type))
        .findFirst();
  }

  /** Returns its sampler, with some settings in place of its own. */
  public Sampler sampler(Map<String, String> settings) {
    return frames.sampler(arguments(settings));
  }

  /** Returns its resizer, with some settings in place of its own. */
  public Resizer resizer(Map<String, String> settings) {
    return size.resizer(arguments(settings));
  }

  /** Refuses a setting that would do nothing. */
  private Arguments arguments(Map<String, String> settings) {
    List<String> taken = takes();
    for (String name : settings.keySet()) {
      if (!taken.contains(name)) {
        throw new IllegalArgumentException(
            "%s has no use for %s; it takes %s".formatted(this, name, String.join(", ", taken)));
      }
    }
    return Arguments.of(Settings.EVERY, Settings.over(defaults(), settings));
  }

  /** Returns the names of the settings that its rules read. */
  List<String> takes() {
    return Stream.of(frames.reads(), size.reads())
        .flatMap(List::stream)
        .map(Parameter::name)
        .distinct()
        .toList();
  }

  Map<String, String> defaults() {
    return Settings.over(
        Map.of(Settings.KERNEL.name(), TorchvisionKernel.BICUBIC.toString()),
        Spec.parseWords(defaults));
  }

  FrameRule frames() {
    return frames;
  }

  SizeRule size() {
    return size;
  }

  /** Returns the name of its class. */
  @Override
  public String toString() {
    return stem + "VideoProcessor";
  }
}
