package io.framemill.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.framemill.internal.Hashes;
import io.framemill.internal.Sink;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.config.Settings;
import io.framemill.internal.format.Place;
import io.framemill.internal.format.Row;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.work.DecodeTask;
import io.framemill.internal.work.Excerpt;
import io.framemill.internal.work.Piece;
import io.framemill.internal.work.ResizeTask;
import io.framemill.internal.work.Segment;
import io.framemill.internal.work.Served;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decoding, resizing and writing as three steps, over the same code as the fused one. */
public final class Staged {
  /** Which piece of which shard something belongs to. */
  public record Address(String shard, int piece) implements Serializable {}

  /** How a step ended for a piece: decoded as {@code served} says, or failed. */
  public record Result(
      Address address,
      String videoId,
      @Nullable Served served,
      @Nullable Reason reason,
      String message)
      implements Serializable {}

  /** What the writer of a shard is sent: its plan, a result, or a segment. */
  public record Delivery(
      @Nullable Shard shard,
      @Nullable Result result,
      @Nullable Address address,
      @Nullable Segment segment)
      implements Serializable {
    public String shardName() {
      return shard != null
          ? shard.name()
          : requireNonNull(result != null ? result.address : address).shard;
    }
  }

  private Staged() {}

  public static void decode(
      JobSpec job, Shard shard, BiConsumer<Address, Excerpt> excerpts, Consumer<Result> results)
      throws IOException {
    if (!ShardWriter.needsWork(job, shard)) {
      return;
    }
    job.settings().decoderChain().requireOneUsable();
    Attempt.run(
        job,
        shard.name(),
        supervisor -> {
          for (int piece = 0; piece < shard.assignments().size(); piece++) {
            Address address = new Address(shard.name(), piece);
            Piece work = shard.assignments().get(piece).piece();
            try {
              Served served =
                  supervisor.run(
                      new DecodeTask(work, job.settings()),
                      excerpt -> excerpts.accept(address, excerpt));
              results.accept(new Result(address, work.entry().id(), served, null, ""));
            } catch (VideoException e) {
              results.accept(failure(address, work.entry().id(), e));
            }
          }
        });
  }

  public static void resize(
      JobSpec job,
      Address address,
      Excerpt excerpt,
      Consumer<Segment> segments,
      Consumer<Result> failures)
      throws IOException {
    String unit = address.shard + "-resize-" + Hashes.hex(excerpt.part().id(), excerpt.firstSlot());
    Attempt.run(
        job,
        unit,
        supervisor -> {
          try {
            supervisor.run(new ResizeTask(excerpt, job.settings()), segments::accept);
          } catch (VideoException e) {
            failures.accept(failure(address, excerpt.part().origin().videoId(), e));
          }
        });
  }

  private static Result failure(Address address, String videoId, VideoException verdict) {
    return new Result(
        address,
        videoId,
        null,
        verdict.reason(),
        Locations.scrub(String.valueOf(verdict.getMessage())));
  }

  public static void write(JobSpec job, Iterable<Delivery> deliveries, Reporter reporter)
      throws IOException {
    Shard shard = null;
    Map<Integer, Result> results = new HashMap<>();
    Map<Integer, List<Segment>> segments = new HashMap<>();
    for (Delivery delivery : deliveries) {
      if (delivery.result != null) {
        results.merge(
            delivery.result.address.piece,
            delivery.result,
            (one, other) -> one.served == null ? one : other);
      } else if (delivery.address != null && delivery.segment != null) {
        segments
            .computeIfAbsent(delivery.address.piece, piece -> new ArrayList<>())
            .add(delivery.segment);
      } else {
        shard = delivery.shard;
      }
    }
    if (shard != null && ShardWriter.needsWork(job, shard)) {
      ShardWriter.Pieces pieces =
          (piece, rows) ->
              join(
                  job.settings(),
                  requireNonNull(results.get(piece)),
                  segments.getOrDefault(piece, List.of()),
                  rows);
      new ShardWriter(job, shard, pieces, reporter).write();
    }
  }

  private static Served join(
      Settings settings, Result result, List<Segment> segments, Sink<Row> rows)
      throws VideoException, IOException {
    if (result.served == null) {
      throw new VideoException(requireNonNull(result.reason), result.message);
    }
    VideoException tampered =
        new VideoException(
            Reason.PLUGIN_ERROR,
            "a step between decoding and writing dropped or doubled some of its parts; pass each"
                + " one on exactly once");
    Map<Place, List<Segment>> byRow =
        segments.stream()
            .sorted(Segment.ORDER)
            .collect(
                groupingBy(
                    segment -> segment.row().place(), LinkedHashMap::new, Collectors.toList()));
    if (byRow.size() != result.served.rows()) {
      throw tampered;
    }
    for (List<Segment> row : byRow.values()) {
      rows.accept(
          Segment.join(row)
              .orElseThrow(() -> tampered)
              .encoded(settings.encoding(), settings.jpegQuality()));
    }
    return result.served;
  }
}
