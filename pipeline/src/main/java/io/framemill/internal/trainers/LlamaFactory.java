package io.framemill.internal.trainers;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** hiyouga/LLaMA-Factory, as of commit ff6d4d1. */
@AutoService(ChatTrainer.class)
public final class LlamaFactory implements ChatTrainer {
  private static final String DATASET = "framemill";
  private static final List<String> COLUMNS =
      List.of("messages", "videos", "images", "audios", "tools");
  private static final Pattern TURNS =
      Pattern.compile("(system )?((user|observation) (assistant|function_call) )++");

  /** More than an image at its default size has, or a chat template adds. */
  private static final int ALLOWANCE = 1024;

  /** More than a frame's time and marks have. */
  private static final int TOKENS_BESIDE_A_FRAME = 16;

  @Override
  public String name() {
    return "llama-factory";
  }

  @Override
  public Map<String, String> configs(ChatSet rows) {
    String info =
        """
        {
          "%s": {
            "file_name": "%s",
            "formatting": "sharegpt",
            "columns": {%s},
            "tags": {
              "role_tag": "role",
              "content_tag": "content",
              "user_tag": "user",
              "assistant_tag": "assistant",
              "system_tag": "system",
              "observation_tag": "observation",
              "function_tag": "function_call"
            }
          }
        }
        """
            .formatted(
                DATASET,
                ChatSet.FILE,
                COLUMNS.stream()
                    .filter(rows.columns()::contains)
                    .map("\"%1$s\": \"%1$s\""::formatted)
                    .collect(joining(", ")));
    String config =
        """
        # llamafactory-cli train llama-factory.yaml model_name_or_path=Qwen/Qwen3-VL-2B-Instruct \\
        #   template=qwen3_vl_nothink output_dir=trained
        stage: sft
        do_train: true
        dataset: %s
        dataset_dir: %s
        # It takes this rate for all rows.
        video_fps: %s
        # These bounds are wide enough for the frames to keep their sizes.
        video_min_pixels: %s
        video_max_pixels: %s
        # Longer rows are cut short, and no row here is longer.
        cutoff_len: %s
        """
            .formatted(
                DATASET,
                Literals.quoted(rows.folder()),
                Words.number(rate(rows)),
                rows.areas().getMin(),
                rows.areas().getMax(),
                rows.rows().stream().mapToLong(LlamaFactory::mostTokens).max().orElseThrow());
    return new TreeMap<>(Map.of("dataset_info.json", info, "llama-factory.yaml", config));
  }

  private static double rate(ChatSet rows) {
    return rows.medianRate(ChatSet.Video::evenRate);
  }

  private static long mostTokens(ChatSet.Item row) {
    return row.videos().stream()
            .mapToLong(
                video ->
                    video.times().length
                        * (video.size().area() / ChatSet.TOKEN_AREA + TOKENS_BESIDE_A_FRAME))
            .sum()
        + (row.images() + 1L) * ALLOWANCE
        + row.textBytes();
  }

  @Override
  public Stream<String> misfits(ChatSet rows) {
    double rate = rate(rows);
    return Stream.of(
            rows.retimed(
                row -> rate,
                "tells a model even steps from 0, at "
                    + Words.rounded(rate)
                    + " frames a second for all rows"),
            rows.offTheGrid(),
            rows.ifAny(
                row -> !TURNS.matcher(String.join(" ", row.roles()) + " ").matches(),
                "skips %s whose turns are not pairs of a question and an answer"),
            rows.ifAny(
                ChatSet.Item::hasSpareTags,
                "stops at %s with more tags such as <image> than files; take those tags out of the"
                    + " manifest"))
        .flatMap(identity());
  }
}
