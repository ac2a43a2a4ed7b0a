package io.framemill.internal.run;

import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.format.Format;
import io.framemill.internal.format.Row;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.work.RowTask;
import io.framemill.internal.work.Served;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Writes one shard and commits it: the draft, then its receipt, then its name in {@code data/}. */
public final class ShardWriter {
  /** A piece's first rows wait here, so that most failures leave nothing to take back. */
  private static final long HELD_BYTES = 32 << 20;

  /** Makes the rows of the shard's pieces. It may be asked for a piece more than once. */
  @FunctionalInterface
  public interface Pieces {
    Served produce(int piece, Sink<Row> rows) throws VideoException, IOException;
  }

  private final JobSpec job;
  private final Shard shard;
  private final Pieces pieces;
  private final Reporter reporter;
  private final SortedMap<Integer, Outcome> outcomes = new TreeMap<>();

  public ShardWriter(JobSpec job, Shard shard, Pieces pieces, Reporter reporter) {
    this.job = job;
    this.shard = shard;
    this.pieces = pieces;
    this.reporter = reporter;
  }

  /** Decodes, resizes and writes a shard in one step. */
  public static void fused(JobSpec job, Shard shard, Reporter reporter) throws IOException {
    if (!needsWork(job, shard)) {
      return;
    }
    job.settings().decoderChain().requireOneUsable();
    Attempt.run(
        job,
        shard.name(),
        supervisor -> {
          Pieces decoded =
              (piece, rows) ->
                  supervisor.run(
                      new RowTask(shard.assignments().get(piece).piece(), job.settings()), rows);
          new ShardWriter(job, shard, decoded, reporter).write();
        });
  }

  /** Returns whether a shard has pieces, and no earlier attempt has committed it. */
  public static boolean needsWork(JobSpec job, Shard shard) throws IOException {
    return !shard.assignments().isEmpty()
        && job.dataset()
            .storage()
            .stat(job.dataset().path(Dataset.Folder.DATA, shard.name()))
            .isEmpty();
  }

  public void write() {
    try {
      boolean committed = false;
      while (!committed) {
        try (Draft draft =
            job.dataset()
                .draft(
                    job.dataset().path(Dataset.Folder.DATA, shard.name()),
                    Draft.Mode.KEEP_EXISTING)) {
          committed = tryWrite(draft);
        }
      }
    } catch (IOException e) {
      throw new JobException(
          "cannot write to "
              + job.dataset().root()
              + ": "
              + Words.cause(e)
              + ". What is in data/ is sound; put that right, then run the same command again",
          e);
    }
  }

  /** Returns false as soon as a piece fails after some of its rows have gone into the file. */
  private boolean tryWrite(Draft draft) throws IOException {
    Measured file = new Measured(draft.stream());
    Holder rows = new Holder(job.format().writer(file));
    for (int piece = 0; piece < shard.assignments().size(); piece++) {
      Shard.Assignment assignment = shard.assignments().get(piece);
      Outcome before = outcomes.get(piece);
      if (before != null && before.kind() == Outcome.Kind.FAILED) {
        continue;
      }
      Outcome outcome;
      boolean doomed = false;
      try {
        outcome = assignment.pending().written(pieces.produce(piece, rows));
        rows.keepPiece();
      } catch (VideoException e) {
        outcome = assignment.failed(e);
        doomed = !rows.dropPiece();
      }
      outcomes.put(piece, outcome);
      if (before == null) {
        assignment.report(outcome, reporter);
      }
      if (doomed) {
        return false;
      }
    }
    rows.writer.finish();
    commit(
        draft,
        new ShardLine(
            shard.name(),
            rows.written,
            file.bytes,
            ShardLine.spell(file.getChecksum().getValue())));
    return true;
  }

  private void commit(Draft draft, ShardLine line) throws IOException {
    Dataset dataset = job.dataset();
    dataset.put(
        dataset.path(Dataset.Folder.RECEIPTS, line.receiptName()),
        Json.bytes(new Receipt(List.copyOf(outcomes.values()))),
        Draft.Mode.KEEP_EXISTING);
    if (line.rows() > 0 && draft.publish()) {
      reporter.count(Reporter.Count.ROWS_WRITTEN, line.rows());
      reporter.count(Reporter.Count.BYTES_WRITTEN, line.bytes());
      reporter.count(
          Reporter.Count.CLIPS_WRITTEN,
          outcomes.values().stream()
              .map(Outcome::served)
              .filter(Objects::nonNull)
              .mapToLong(served -> served.clips().size())
              .sum());
    }
  }

  private final class Holder implements Sink<Row> {
    private final Format.Writer writer;
    private final List<Row> held = new ArrayList<>();
    private long pieceBytes;
    private long written;

    Holder(Format.Writer writer) {
      this.writer = writer;
    }

    @Override
    public void accept(Row row) throws IOException {
      reporter.count(Reporter.Count.FRAMES_WRITTEN, row.header().frames());
      held.add(row);
      pieceBytes += row.bytes();
      if (pieceBytes > HELD_BYTES) {
        flush();
      }
    }

    void keepPiece() throws IOException {
      flush();
      pieceBytes = 0;
    }

    /** Returns whether none of the piece's rows had been written. */
    boolean dropPiece() {
      boolean unwritten = pieceBytes <= HELD_BYTES;
      held.clear();
      pieceBytes = 0;
      return unwritten;
    }

    private void flush() throws IOException {
      for (Row row : held) {
        writer.write(row);
      }
      written += held.size();
      held.clear();
    }
  }

  private static final class Measured extends CheckedOutputStream {
    private long bytes;

    Measured(OutputStream out) {
      super(out, new CRC32C());
    }

    @Override
    public void write(int b) throws IOException {
      super.write(b);
      bytes++;
    }

    @Override
    public void write(byte[] buffer, int offset, int length) throws IOException {
      super.write(buffer, offset, length);
      bytes += length;
    }
  }
}
