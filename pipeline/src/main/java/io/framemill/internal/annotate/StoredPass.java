package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Words;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.Captioner;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads stored clips once, and shows them to a job's measures and its captioner. It goes on to the
 * next clip, and the next shard, while answers are outstanding.
 */
final class StoredPass implements AutoCloseable {
  /** More clips that wait for a measure would only make its queue longer. */
  private static final int MAX_MEASURES_WAITING = 64;

  private static final Duration POLL = Duration.ofMillis(5);
  private static final Duration STOP_POLL = Duration.ofSeconds(1);

  /** A store may throttle for minutes. */
  private static final double SECONDS_TO_READ = 600;

  /**
   * What a shard lacks.
   *
   * @param settled by maker, the clips that need no more of it
   */
  record Need(ShardLine shard, FileInfo file, Selection.Chosen chosen, List<Set<String>> settled)
      implements Serializable {
    Need copy() {
      return new Need(shard, file, chosen, settled.stream().map(Set::copyOf).toList());
    }

    List<Integer> makersOf(String id) {
      return IntStream.range(0, settled.size())
          .filter(maker -> chosen.has(id) && !settled.get(maker).contains(id))
          .boxed()
          .toList();
    }
  }

  /** What it tells its {@link Batch}. */
  sealed interface News extends Serializable {}

  /** It is at work on a clip, until it next tells of answers. */
  record Begun(ShardLine shard, String id, List<Integer> makers) implements News {}

  record Answers(List<Answer> all) implements News {}

  /** What a maker gave for a clip: an entry for each of its columns. */
  record Answer(ShardLine shard, int maker, List<ColumnEntry> entries) implements Serializable {}

  private final AnnotateJob job;
  private final Deadline deadline;
  private final int processes;
  private final List<ViewWork.Source> sources = new ArrayList<>();
  private final List<Attempt> waiting = new ArrayList<>();
  private @Nullable StoredView view;
  private boolean stopped;
  private long nextStopPoll = System.nanoTime();

  /** Takes the number of processes on this machine that may each be one of its kind. */
  StoredPass(AnnotateJob job, int processes, Deadline deadline) {
    this.job = job;
    this.processes = processes;
    this.deadline = deadline;
    Thread.currentThread().setContextClassLoader(job.catalog().loader());
  }

  /**
   * Answers all that some shards need, unless the job is stopped. After a failure it first only
   * brings in the answers that were under way, and returns false to be told what is then left.
   */
  boolean over(List<Need> needs, Task.Output<News> out) throws VideoException, IOException {
    abandonView();
    if (!waiting.isEmpty()) {
      waitUntil(waiting::isEmpty, out);
      return false;
    }
    open();
    for (Iterator<Need> shards = needs.iterator(); shards.hasNext() && !stopped; ) {
      read(shards.next(), out);
    }
    waitUntil(waiting::isEmpty, out);
    return true;
  }

  private void open() throws IOException {
    for (Maker maker : job.makers().subList(sources.size(), job.makers().size())) {
      try {
        sources.add(
            switch (maker.kind()) {
              case MEASURE -> MeasureWork.source(job, maker.spec(), deadline);
              case CAPTIONER -> CaptionWork.source(job, maker.spec(), processes, deadline);
              case SIGNER -> SignatureWork.source(maker.spec());
            });
      } catch (VideoException | IOException e) {
        stop(maker, e);
        return;
      }
    }
  }

  private void stop(Maker maker, Exception cause) throws IOException {
    if (!stopped) {
      stopped = true;
      job.board()
          .stop((maker.isCaptioner() ? "--captioner: " : "--measure: ") + cause.getMessage());
    }
  }

  private void read(Need need, Task.Output<News> out) throws VideoException, IOException {
    Map<String, List<RowHeader>> parts = new HashMap<>();
    try {
      allowReading();
      job.clips()
          .read(
              need.file,
              row -> !stopped && !need.makersOf(row.viewId()).isEmpty(),
              row -> {
                try {
                  take(need, row, parts, out);
                } catch (VideoException e) {
                  throw new IOException(e);
                }
                allowReading();
              });
    } catch (IOException e) {
      deadline.check();
      abandonView();
      job.board()
          .problem(
              "cannot read %s: %s; run the same command again"
                  .formatted(need.file.location(), Words.cause(e)));
    }
  }

  private void allowReading() {
    deadline.restart();
    deadline.allow(SECONDS_TO_READ);
  }

  /** Takes a row. A view's parts come in order, and are never held together. */
  private void take(Need need, Row row, Map<String, List<RowHeader>> parts, Task.Output<News> out)
      throws VideoException, IOException {
    RowHeader header = row.header();
    if (header.position().part() == 0) {
      if (header.position().parts() > 1 && parts.isEmpty()) {
        job.clips()
            .read(
                need.file,
                false,
                light ->
                    parts
                        .computeIfAbsent(light.header().viewId(), id -> new ArrayList<>())
                        .add(light.header()));
      }
      RowHeader whole = RowHeader.join(parts.getOrDefault(header.id(), List.of(header)));
      List<Integer> makers = need.makersOf(header.id());
      out.accept(new Begun(need.shard, header.id(), makers));
      view =
          new StoredView(
              job.tensor(),
              makers.stream()
                  .map(
                      maker ->
                          new Attempt(
                              need.shard, header.id(), maker, sources.get(maker).begin(whole)))
                  .toList());
    }
    deadline.restart();
    deadline.allowForPixels(header.frames() * header.size().area());
    requireNonNull(view).add(row);
    if (header.position().part() == header.position().parts() - 1) {
      finishView(requireNonNull(view), out);
    }
  }

  private void finishView(StoredView seen, Task.Output<News> out)
      throws VideoException, IOException {
    for (Attempt attempt : seen.finish()) {
      waitUntil(() -> stopped || attempt.tryToAsk(), out);
      if (attempt.isAsked()) {
        waiting.add(attempt);
      } else {
        attempt.abandon();
      }
    }
    view = null;
    waitUntil(
        () ->
            waiting.stream()
                    .filter(attempt -> !job.makers().get(attempt.maker()).isCaptioner())
                    .count()
                < MAX_MEASURES_WAITING,
        out);
    tell(out);
  }

  private void waitUntil(BooleanSupplier done, Task.Output<News> out)
      throws VideoException, IOException {
    while (!done.getAsBoolean()) {
      if (!tell(out)) {
        waiting.forEach(Attempt::flush);
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  /** Hands over the answers that have come, and returns whether any had. */
  private boolean tell(Task.Output<News> out) throws VideoException, IOException {
    deadline.restart();
    List<Answer> answers = new ArrayList<>();
    for (Attempt attempt :
        waiting.stream().filter(it -> it.isOver(job.options().timeoutSeconds())).toList()) {
      waiting.remove(attempt);
      Maker maker = job.makers().get(attempt.maker());
      try {
        answers.add(attempt.answer(maker.columns().size()));
      } catch (Captioner.UnusableException e) {
        stop(maker, e);
      }
    }
    out.accept(new Answers(answers));
    if (!stopped && System.nanoTime() - nextStopPoll > 0) {
      stopped = job.board().isStopped();
      nextStopPoll = System.nanoTime() + STOP_POLL.toNanos();
    }
    return !answers.isEmpty();
  }

  private void abandonView() {
    if (view != null) {
      view.attempts().stream()
          .filter(attempt -> !waiting.contains(attempt))
          .forEach(Attempt::abandon);
      view = null;
    }
  }

  @Override
  public void close() {
    abandonView();
    waiting.forEach(Attempt::abandon);
    sources.forEach(ViewWork.Source::close);
  }
}
