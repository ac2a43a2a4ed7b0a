package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.encoding.ViewMp4;
import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.isolate.Failures;
import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.plugin.OpenPlugins;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.Spread;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.spi.Appearance;
import io.framemill.spi.Captioner;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Makes the files that a captioner is shown of a stored view, and has it asked. */
final class CaptionWork implements ViewWork {
  private static final double SECONDS_TO_OPEN = 1800;

  private record Shown(String id, String caption, String label, List<Value.File> files)
      implements Captioner.Shown {}

  private final CaptionQueue queue;
  private final RowHeader view;
  private final List<Value.File> files = new ArrayList<>();
  private final @Nullable ViewMp4 mp4;
  private final int[] slots;
  private final int maxSide;
  private @Nullable CompletableFuture<String> answer;

  private CaptionWork(AnnotateJob job, CaptionQueue queue, RowHeader view) {
    this.queue = queue;
    this.view = view;
    if (queue.input() instanceof Captioner.Input.Frames frames) {
      slots = Spread.slots(frames.count(), view.frames());
      maxSide = frames.maxSide();
      mp4 = null;
    } else {
      slots = new int[0];
      maxSide = 0;
      mp4 =
          new ViewMp4(
              job.tensor(),
              job.storedSound(),
              Mp4Encoding.DEFAULT_QUANTIZER,
              Appearance.PLAIN,
              view.size());
    }
  }

  static Source source(AnnotateJob job, Spec spec, int processes, Deadline deadline)
      throws VideoException, IOException {
    OpenPlugins.Use<CaptionQueue> use = OpenPlugins.use(job.run());
    try (Deadline.Excuse loading = deadline.excuse(SECONDS_TO_OPEN)) {
      CaptionQueue queue =
          use.open(
              () -> new CaptionQueue(Maker.captioner(job.catalog(), spec), processes),
              CaptionQueue::close);
      return new Source() {
        @Override
        public ViewWork begin(RowHeader view) {
          return new CaptionWork(job, queue, view);
        }

        @Override
        public void close() {
          use.close();
        }
      };
    } catch (Throwable e) {
      use.close();
      throw e;
    }
  }

  @Override
  public void take(Row part) throws VideoException, IOException {
    if (mp4 != null) {
      mp4.add(part);
    }
  }

  @Override
  public boolean wants(int slot) {
    return Arrays.binarySearch(slots, slot) >= 0;
  }

  @Override
  public void show(int slot, SourceFrame frame) throws VideoException {
    files.add(new Value.File("frame", "jpeg", Images.toShow(frame.pixels().rgb(), maxSide)));
  }

  @Override
  public void finish() throws VideoException, IOException {
    if (mp4 != null) {
      try (mp4) {
        files.add(new Value.File("clip", "mp4", mp4.finish()));
      }
    }
  }

  @Override
  public boolean tryToAsk() {
    VideoMetadata video = view.video();
    answer =
        queue
            .offer(
                new Shown(
                    view.id(),
                    requireNonNullElse(video.caption(), ""),
                    requireNonNullElse(video.label(), ""),
                    List.copyOf(files)))
            .orElse(null);
    return answer != null;
  }

  @Override
  public boolean isAnswered() {
    return requireNonNull(answer).isDone();
  }

  /** A captioner has time limits of its own, and may be throttled for long. */
  @Override
  public Duration patience() {
    return Duration.ofHours(2);
  }

  @Override
  public List<Value> values() throws VideoException, IOException {
    try {
      return List.of(new Value.Text(ColumnInfo.CAPTION.name(), requireNonNull(answer).join()));
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw Failures.of(requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void abandon() {
    if (answer != null) {
      answer.cancel(true);
    }
    if (mp4 != null) {
      mp4.close();
    }
  }
}
