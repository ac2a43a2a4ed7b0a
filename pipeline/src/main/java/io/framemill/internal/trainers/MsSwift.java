package io.framemill.internal.trainers;

import static java.util.function.Function.identity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.framemill.internal.Words;
import io.framemill.spi.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** modelscope/ms-swift, as of commit 3602360, whose Qwen templates call {@code qwen-vl-utils}. */
@AutoService(ChatTrainer.class)
public final class MsSwift implements ChatTrainer {
  private static final int USUAL_CONTEXT = 128_000;

  @Override
  public String name() {
    return "ms-swift";
  }

  @Override
  public void addSettings(ChatSet.Item row, ObjectNode line) {
    if (!row.videos().isEmpty()) {
      String key = "chat_template_kwargs";
      ObjectNode settings = line.get(key) instanceof ObjectNode own ? own : line.putObject(key);
      settings.put("raw_fps", rateOf(row));
      oneSize(row)
          .ifPresent(
              size ->
                  settings.put("resized_height", size.height()).put("resized_width", size.width()));
    }
  }

  private static double rateOf(ChatSet.Item row) {
    return row.videos().get(0).evenRate();
  }

  /** A row's size would be forced on all its videos and images. */
  private static Optional<Size> oneSize(ChatSet.Item row) {
    List<Size> sizes = row.videos().stream().map(ChatSet.Video::size).distinct().toList();
    return sizes.size() == 1 && row.images() == 0 ? Optional.of(sizes.get(0)) : Optional.empty();
  }

  @Override
  public Map<String, String> configs(ChatSet rows) {
    long pixels =
        rows.videos()
            .mapToLong(video -> (video.times().length + 1) * video.size().area())
            .max()
            .orElseThrow();
    return Map.of(
        "ms-swift.yaml",
        """
        # Run this in the exported folder, where the frames' paths start:
        #   swift sft ms-swift.yaml --model Qwen/Qwen3-VL-2B-Instruct
        dataset: %s
        ENV:
          # Qwen2.5-VL takes this rate for all rows. Qwen3-VL takes each row's own raw_fps.
          FPS: "%s"
          # These bounds are wide enough for the frames to keep their sizes.
          VIDEO_MIN_TOKEN_NUM: "1"
          VIDEO_MAX_TOKEN_NUM: "%s"
          MODEL_SEQ_LEN: "%s"
        """
            .formatted(
                ChatSet.FILE,
                Words.number(rows.medianRate(ChatSet.Video::sampleFps)),
                rows.areas().getMax() / ChatSet.TOKEN_AREA + 1,
                Math.max(USUAL_CONTEXT, pixels / ChatSet.TOKEN_AREA)));
  }

  @Override
  public Stream<String> misfits(ChatSet rows) {
    double rate = rows.medianRate(ChatSet.Video::sampleFps);
    return Stream.of(
            rows.retimed(
                MsSwift::rateOf, "tells Qwen3-VL even steps from 0, at one rate for each row"),
            rows.ifAny(
                row ->
                    row.videos().stream()
                        .anyMatch(video -> Math.abs(video.sampleFps() / rate - 1) > 0.1),
                "tells Qwen2.5-VL one rate, "
                    + Words.rounded(rate)
                    + " frames a second, which is over a tenth off in %s"),
            rows.offTheGrid(),
            rows.ifAny(
                row -> !row.videos().isEmpty() && oneSize(row).isEmpty(),
                "takes one size a row, so it gets none for %s with images or several sizes; they"
                    + " need datasets 4.8 or later, and qwen-vl-utils from its repository"),
            rows.ifAny(
                ChatSet.Item::hasSpareTags, "reads spare tags such as <image> as text in %s"))
        .flatMap(identity());
  }
}
