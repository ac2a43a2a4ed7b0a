package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.JobException;
import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.CrashMarks;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.isolate.Supervisor;
import io.framemill.internal.isolate.WorkerSetup;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One thread's work on some shards. It has a {@link StoredPass} make the values, where no plugin
 * can hang it, and saves them as they come.
 */
public final class Batch {
  private static final int HEAP_MIB = 512;

  /** So many failures in a row are not the clips' fault. */
  private static final int HOPELESS = 100;

  // What a kill may cost. Cloud Storage takes one write a second to a name.
  private static final Duration SAVE_MEASURES = Duration.ofSeconds(5);
  private static final Duration SAVE_CAPTIONS_TO_A_BUCKET = Duration.ofSeconds(1);
  private static final Duration SAVE_CAPTIONS = Duration.ofMillis(100);

  /** However slow the store is, work gets so many times as long as saving. */
  private static final int WORK_TO_SAVING = 4;

  /** By run and maker. All threads share them, since a batch may be smaller than that. */
  private static final Map<List<Object>, Integer> FAILED_IN_A_ROW = new ConcurrentHashMap<>();

  private record ColumnFile(AddedColumn column, ShardLine shard) {}

  private final AnnotateJob job;
  private final Reporter reporter;
  private final Map<ShardLine, StoredPass.Need> needs = new LinkedHashMap<>();
  private final Map<ColumnFile, List<ColumnEntry>> unsaved = new HashMap<>();

  /** By clip, how many answers are still to come. */
  private final Map<String, Integer> underWay = new HashMap<>();

  private final long saveNanos;
  private long nextSave;
  private StoredPass.@Nullable Begun atHand;

  private Batch(AnnotateJob job, Reporter reporter) {
    this.job = job;
    this.reporter = reporter;

    saveNanos =
        (job.makers().stream().noneMatch(Maker::isCaptioner)
                ? SAVE_MEASURES
                : Locations.isLocal(job.dataset().root())
                    ? SAVE_CAPTIONS
                    : SAVE_CAPTIONS_TO_A_BUCKET)
            .toNanos();
    nextSave = System.nanoTime() + saveNanos;
  }

  /** Does what is missing of some orders. It may be killed, and done again. */
  public static void run(AnnotateJob job, List<Backlog.Order> orders, Reporter reporter)
      throws IOException {
    new Turns(job.dataset(), job.run()).requireOwn();
    if (job.board().isStopped()) {
      return;
    }
    Batch batch = new Batch(job, reporter);
    for (Backlog.Order order : orders) {
      batch.look(order);
    }
    CrashMarks marks = new CrashMarks(job.dataset(), job.run());
    String unit = orders.get(0).shard().name();
    boolean marked = job.onCluster() && !job.options().isolate();
    boolean isolated = marked ? marks.begin(unit) : job.options().isolate();
    int processes = isolated ? Runtime.getRuntime().availableProcessors() : 1;
    WorkerSetup<StoredPass> setup =
        new WorkerSetup<>(
            (deadline, threads) -> new StoredPass(job, processes, deadline),
            job.options().timeoutSeconds(),
            HEAP_MIB,
            null);
    try (Supervisor<StoredPass> supervisor = new Supervisor<>(setup, isolated)) {
      batch.work(supervisor);
      if (marked) {
        marks.end(unit, supervisor.sawCrash());
      }
    }
  }

  private void look(Backlog.Order order) throws IOException {
    ShardLine shard = order.shard();
    try {
      List<Set<String>> settled = new ArrayList<>();
      for (Maker maker : job.makers()) {
        settled.add(
            Maker.settled(
                List.copyOf(ShardColumns.read(maker.columns(), shard).entries().values()),
                job.options().retryFailed()));
      }
      needs.put(
          shard,
          new StoredPass.Need(
              shard, job.clips().intact(shard), job.selection().in(shard, order.first()), settled));
    } catch (JobException e) {
      job.board().problem(String.valueOf(e.getMessage()));
    }
  }

  private void work(Supervisor<StoredPass> supervisor) throws IOException {
    for (boolean ended = false; !ended && !job.board().isStopped(); save()) {
      List<StoredPass.Need> left = needs.values().stream().map(StoredPass.Need::copy).toList();
      try {
        ended =
            supervisor.<StoredPass.News, Boolean>run(
                (pass, out) -> pass.over(left, out), this::hear);
      } catch (VideoException e) {
        ended = !blameClipAtHand(e);
      }
    }
  }

  /** Takes a hang or a crash for the fault of the clip that was being read, if one was. */
  private boolean blameClipAtHand(VideoException cause) throws IOException {
    StoredPass.Begun clip = atHand;
    String message =
        cause.reason() == Reason.CRASHED
            ? "it killed the process that worked on it; mend the plugin, then pass --retryFailed"
            : cause.getMessage();
    if (clip == null) {
      job.board()
          .problem(
              "the work on %s ended early: %s"
                  .formatted(needs.keySet().iterator().next().name(), message));
      return false;
    }
    VideoException failure = new VideoException(cause.reason(), message);
    // A captioner comes last, and only waits on other threads.
    List<Integer> suspects =
        clip.makers().size() == 1
            ? clip.makers()
            : clip.makers().stream()
                .filter(maker -> !job.makers().get(maker).isCaptioner())
                .toList();
    hear(
        new StoredPass.Answers(
            suspects.stream()
                .map(
                    maker ->
                        new StoredPass.Answer(
                            clip.shard(),
                            maker,
                            Collections.nCopies(
                                job.makers().get(maker).columns().size(),
                                ColumnEntry.failed(clip.id(), "", failure))))
                .toList()));
    return true;
  }

  private void hear(StoredPass.News news) throws IOException {
    if (news instanceof StoredPass.Begun clip) {
      atHand = clip;
      underWay.put(clip.id(), clip.makers().size());
      return;
    }
    atHand = null;
    for (StoredPass.Answer answer : ((StoredPass.Answers) news).all()) {
      take(answer);
    }
    if (!unsaved.isEmpty() && System.nanoTime() - nextSave > 0) {
      save();
    }
  }

  private void take(StoredPass.Answer answer) throws IOException {
    List<AddedColumn> columns = job.makers().get(answer.maker()).columns();
    for (int at = 0; at < columns.size(); at++) {
      unsaved
          .computeIfAbsent(
              new ColumnFile(columns.get(at), answer.shard()), any -> new ArrayList<>())
          .add(answer.entries().get(at));
    }
    ColumnEntry entry = answer.entries().get(0);
    requireNonNull(needs.get(answer.shard())).settled().get(answer.maker()).add(entry.id());
    if (underWay.computeIfPresent(entry.id(), (id, left) -> left == 1 ? null : left - 1) == null) {
      reporter.count(Reporter.Count.CLIPS_ANNOTATED, 1);
    }
    List<Object> maker = List.of(job.run(), answer.maker());
    if (entry.failure() == null) {
      FAILED_IN_A_ROW.remove(maker);
      return;
    }
    reporter.failure(entry.failure());
    if (FAILED_IN_A_ROW.merge(maker, 1, Integer::sum) == HOPELESS
        && job.options().maxFailedFraction() < 1) {
      job.board()
          .stop(
              "%s clips in a row failed for %s, so the job stopped; put that right, or pass --maxFailedFraction=1"
                  .formatted(HOPELESS, columns.get(0).name()));
    }
  }

  private void save() {
    long start = System.nanoTime();
    try {
      Parallel.forEach(
          List.copyOf(unsaved.entrySet()),
          file ->
              file.getKey()
                  .column
                  .add(file.getKey().shard, file.getValue(), new Turns(job.dataset(), job.run())));
    } catch (IOException e) {
      throw new JobException(
          "cannot write to %s: %s. Its columns are sound; put that right, then run the same command again"
              .formatted(job.dataset().root(), Words.cause(e)),
          e);
    }
    unsaved.clear();
    long end = System.nanoTime();
    nextSave = end + Math.max(saveNanos, WORK_TO_SAVING * (end - start));
  }
}
