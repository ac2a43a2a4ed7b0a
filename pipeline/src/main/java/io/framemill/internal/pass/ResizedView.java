package io.framemill.internal.pass;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.framemill.internal.Sink;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.ResizedFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Extraction;
import io.framemill.spi.Frame;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One view of a clip that has come through other steps, and takes the stages that follow the
 * resize.
 *
 * @param parts the segments of each of its rows, in order
 */
public record ResizedView(List<List<ResizedFrames>> parts) implements Serializable {
  /** Sorts a piece's segments into views; empty unless they make up just so many whole rows. */
  public static Optional<List<ResizedView>> of(List<ResizedFrames> segments, long rows) {
    Map<RowPosition, List<ResizedFrames>> byRow =
        segments.stream()
            .sorted(ResizedFrames.ORDER)
            .collect(
                groupingBy(
                    segment -> segment.row().header().position(), LinkedHashMap::new, toList()));
    List<ResizedView> views = new ArrayList<>();
    byRow.forEach(
        (place, row) -> {
          if (views.isEmpty() || place.part() == 0) {
            views.add(new ResizedView(new ArrayList<>()));
          }
          views.get(views.size() - 1).parts.add(row);
        });
    return byRow.size() == rows && byRow.values().stream().allMatch(ResizedView::isWhole)
        ? Optional.of(views)
        : Optional.empty();
  }

  private static boolean isWhole(List<ResizedFrames> row) {
    int slot = 0;
    for (ResizedFrames segment : row) {
      if (segment.firstSlot() != slot) {
        return false;
      }
      slot += segment.frames();
    }
    return slot == row.get(0).row().header().frames();
  }

  /** Returns the values of the extractors that need its stored frames, and have not judged it. */
  public List<Value> extract(VideoWorker worker) throws VideoException, IOException {
    TensorFormat tensor = worker.settings().recipe(Map.of()).tensor();
    try (Extractors extractors =
        new Extractors(worker, worker.settings().curation()::runsAfterResize)) {
      RowHeader whole =
          RowHeader.join(parts.stream().map(part -> part.get(0).row().header()).toList());
      List<ResizedFrame> frames =
          parts.stream().flatMap(part -> framesOf(part, tensor).stream()).toList();
      Extractors.Work work = extractors.on(whole, (format, receiver) -> {});
      for (int slot :
          IntStream.range(0, whole.frames())
              .boxed()
              .sorted(comparingInt(at -> whole.frameIndices()[at]))
              .toList()) {
        if (work.wants(slot)) {
          work.put(slot, new SourceFrame(slot, Frame.of(frames.get(slot).picture())));
        }
      }
      work.finish();
      return work.values();
    }
  }

  /** Hands over its rows, each with those values. */
  public void encode(ClipSettings settings, List<Value> values, Sink<Row> rows)
      throws VideoException, IOException {
    for (List<ResizedFrames> part : parts) {
      Row bare = part.get(0).row();
      List<ResizedFrame> frames = framesOf(part, TensorFormat.bytes(bare.header().layout()));
      try (Extraction<ResizedFrame> encoder =
          settings.encoding().begin(bare.header(), settings.quality())) {
        for (int slot = 0; slot < frames.size(); slot++) {
          encoder.add(slot, frames.get(slot));
        }
        rows.accept(
            settings
                .withSoundInPlace(
                    new Row(bare.header(), FrameEncoding.framesOf(encoder), bare.values()))
                .withValuesOfClip(values));
      }
    }
  }

  private static List<ResizedFrame> framesOf(List<ResizedFrames> part, TensorFormat tensor) {
    return part.stream()
        .flatMap(
            segment ->
                IntStream.range(0, segment.frames()).mapToObj(slot -> segment.frame(slot, tensor)))
        .toList();
  }
}
