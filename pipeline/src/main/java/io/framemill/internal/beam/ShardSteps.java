package io.framemill.internal.beam;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Hashes;
import io.framemill.internal.Reporter;
import io.framemill.internal.dataset.ShardWork;
import io.framemill.internal.dataset.ShardWriter;
import io.framemill.internal.pass.DecodedFrames;
import io.framemill.internal.pass.ResizedFrames;
import io.framemill.internal.pass.ResizedView;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.reader.ReadAhead;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Piece;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.beam.sdk.values.KV;

/** The work on a shard: fused into one step, or staged as three over the same code. */
public final class ShardSteps {
  /** A shard whose frames are on their way, and how each piece that did not fail was decoded. */
  public record DecodedShard(ShardWork work, Map<Integer, DecodeReport> reports)
      implements Serializable {}

  /** A piece, by its number in the shard, that failed in decoding or resizing. */
  public record PieceFailure(int piece, String videoId, VideoException cause)
      implements Serializable {}

  private ShardSteps() {}

  /** Decodes, resizes and writes a shard. */
  public static void fused(JobSpec job, ShardWork work, Reporter reporter) throws IOException {
    ShardWriter writer = job.shardWriter(work, reporter);
    if (writer.isNeeded()) {
      job.settings().decoderChain().requireOneUsable();
      job.withReader(
          work.name(),
          reader -> {
            try (ReadAhead reads = new ReadAhead(reader, work.pieces())) {
              writer.write(reads::read);
            }
          });
    }
  }

  /** Hands over the frames of a shard's pieces, each with its piece's number. */
  public static DecodedShard decode(
      JobSpec job,
      ShardWork work,
      BiConsumer<Integer, DecodedFrames> frames,
      Consumer<PieceFailure> failures)
      throws IOException {
    if (!job.shardWriter(work, BeamReporter.of(job)).isNeeded()) {
      return new DecodedShard(ShardWork.of(work.name(), List.of()), Map.of());
    }
    job.settings().decoderChain().requireOneUsable();
    Map<Integer, DecodeReport> reports = new HashMap<>();
    List<Piece> pieces = work.pieces();
    job.withReader(
        work.name(),
        reader -> {
          for (int piece : IntStream.range(0, pieces.size()).toArray()) {
            try {
              reports.put(
                  piece, reader.decode(pieces.get(piece), some -> frames.accept(piece, some)));
            } catch (VideoException e) {
              failures.accept(new PieceFailure(piece, pieces.get(piece).request().id(), e));
            }
          }
        });
    return new DecodedShard(work, reports);
  }

  public static void resize(
      JobSpec job,
      String shard,
      int piece,
      DecodedFrames frames,
      Consumer<ResizedFrames> resized,
      Consumer<PieceFailure> failures)
      throws IOException {
    String unit = shard + "-resize-" + Hashes.hex(frames.part().id(), frames.firstSlot());
    job.withReader(
        unit,
        "resize",
        reader -> {
          try {
            reader.resize(frames).forEach(resized);
          } catch (VideoException e) {
            failures.accept(new PieceFailure(piece, frames.part().video().videoId(), e));
          }
        });
  }

  /** Joins the frames of a shard's pieces into rows, and writes it. */
  public static void write(
      JobSpec job,
      DecodedShard decoded,
      Iterable<PieceFailure> failures,
      Iterable<KV<Integer, ResizedFrames>> resized)
      throws IOException {
    ShardWriter writer = job.shardWriter(decoded.work, BeamReporter.of(job));
    if (!writer.isNeeded()) {
      return;
    }
    Map<Integer, VideoException> failed = new HashMap<>();
    failures.forEach(failure -> failed.put(failure.piece, failure.cause));
    Map<Integer, List<ResizedFrames>> frames = new HashMap<>();
    resized.forEach(
        some ->
            frames.computeIfAbsent(some.getKey(), piece -> new ArrayList<>()).add(some.getValue()));
    job.withReader(
        decoded.work.name() + "-write",
        "write",
        reader ->
            writer.write(
                (piece, rows) -> {
                  if (failed.containsKey(piece)) {
                    throw failed.get(piece);
                  }
                  DecodeReport report = requireNonNull(decoded.reports.get(piece));
                  for (ResizedView view :
                      ResizedView.of(frames.getOrDefault(piece, List.of()), report.rows())
                          .orElseThrow(ShardSteps::tampered)) {
                    view.encode(job.settings(), reader.extract(view), rows);
                  }
                  return report;
                }));
  }

  private static VideoException tampered() {
    return new VideoException(
        Reason.PLUGIN_ERROR,
        "a step between decoding and writing dropped or doubled some of its parts; pass each one on"
            + " exactly once");
  }
}
