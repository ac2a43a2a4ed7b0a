package io.framemill.internal.dataset;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.shard.CountingStream;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.storage.Draft;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes one shard and commits it: the draft, then its receipt, then its name in {@code data/}. One
 * that replaces an {@link OldShard} gets the rows that stay after those that are decoded.
 */
public final class ShardWriter {
  /** A piece's first rows wait here, so that most failures leave nothing to take back. */
  private static final long HELD_BYTES = 32 << 20;

  /**
   * Makes the rows of the shard's pieces, by number. It may be asked for a piece more than once.
   */
  @FunctionalInterface
  public interface RowSource {
    DecodeReport produce(int piece, Sink<Row> rows) throws VideoException, IOException;
  }

  private final Dataset dataset;
  private final ShardFormat format;
  private final RowSchema schema;
  private final String run;
  private final Turns turns;
  private final ShardWork work;
  private final String location;
  private final Reporter reporter;
  private final SortedMap<Integer, Outcome> outcomes = new TreeMap<>();

  public ShardWriter(
      Dataset dataset,
      ShardFormat format,
      RowSchema schema,
      String run,
      ShardWork work,
      Reporter reporter) {
    this.dataset = dataset;
    this.format = format;
    this.schema = schema;
    this.run = run;
    this.turns = new Turns(dataset, run);
    this.work = work;
    this.location = dataset.path(Dataset.Folder.DATA, work.name());
    this.reporter = reporter;
  }

  /**
   * Returns whether there is work, and no earlier attempt has made the new shard or removed the
   * old.
   */
  public boolean isNeeded() throws IOException {
    turns.requireOwn();
    return work.edits().isEmpty()
        ? !work.pieces().isEmpty() && dataset.storage().stat(location).isEmpty()
        : dataset.storage().stat(location).isPresent();
  }

  public void write(RowSource source) {
    Draft.Mode mode = work.edits().isEmpty() ? Draft.Mode.KEEP_EXISTING : Draft.Mode.REPLACE;
    try {
      boolean committed = false;
      while (!committed) {
        try (Draft draft = dataset.draft(location, mode)) {
          committed = tryWrite(source, draft);
        }
      }
    } catch (IOException e) {
      throw new JobException(
          "cannot write to "
              + dataset.root()
              + ": "
              + Words.cause(e)
              + ". What is in data/ is sound; put that right, then run the same command again",
          e);
    }
  }

  private boolean tryWrite(RowSource source, Draft draft) throws IOException {
    CountingStream file = new CountingStream(draft.stream());
    HeldRows rows = new HeldRows(format.writer(file, schema));
    if (!writePieces(source, rows)) {
      return false;
    }
    OldShard old = work.edits().isEmpty() ? null : new OldShard(dataset, turns, work);
    if (old != null) {
      old.copyRows(outcomes.values(), rows::write);
      work.edits().forEach(edit -> reporter.count(Reporter.Count.WORK_DONE, edit.outcome().cost()));
    }
    rows.writer.finish();
    String checksum = Hashes.spell(file.getChecksum());
    ShardLine line = new ShardLine(work.name(), rows.written, file.bytes(), checksum, rows.items);
    if (old == null ? commit(draft, line) : old.replaceWith(draft, line, outcomes.values())) {
      count(line);
    }
    return true;
  }

  /** Returns false as soon as a piece fails after some of its rows have gone into the file. */
  private boolean writePieces(RowSource source, HeldRows rows) throws IOException {
    for (int number = 0; number < work.pieces().size(); number++) {
      Outcome before = outcomes.get(number);
      if (before instanceof Outcome.Failed) {
        continue;
      }
      Piece piece = work.pieces().get(number);
      Sighting sighting = Sighting.of(run, piece);
      WorkDone progress =
          new WorkDone(before == null ? piece.share().cost() : 0, piece.share().rows());
      Sink<Row> counted =
          row -> {
            rows.accept(row);
            progress.addRow();
          };
      Outcome outcome;
      boolean doomed = false;
      try {
        outcome =
            new Outcome.Decoded(
                sighting, work.name(), piece.share(), source.produce(number, counted));
        rows.keepPiece();
      } catch (VideoException e) {
        outcome = Outcome.Failed.of(sighting, work.name(), piece.share(), piece.request().named(e));
        doomed = !rows.dropPiece();
      }
      outcomes.put(number, outcome);
      progress.finish();
      if (before == null) {
        count(piece, outcome);
      }
      if (doomed) {
        return false;
      }
    }
    return true;
  }

  private void count(Piece piece, Outcome outcome) {
    Share share = piece.share();
    reporter.count(
        Reporter.Count.VIDEOS_DECODED, share.units().contains(share.plan().units() - 1) ? 1 : 0);
    if (outcome instanceof Outcome.Decoded decoded) {
      decoded.report().countInto(reporter);
    } else if (outcome instanceof Outcome.Failed failed) {
      reporter.failure(failed.reason());
    }
  }

  private boolean commit(Draft draft, ShardLine line) throws IOException {
    dataset.put(
        dataset.receiptPath(line),
        Json.bytes(new Receipt(List.copyOf(outcomes.values()))),
        Draft.Mode.KEEP_EXISTING);
    return line.rows() > 0 && turns.publish(draft, work.name());
  }

  private void count(ShardLine committed) {
    reporter.count(Reporter.Count.ROWS_WRITTEN, committed.rows());
    reporter.count(Reporter.Count.BYTES_WRITTEN, committed.bytes());
    reporter.count(
        Reporter.Count.CLIPS_WRITTEN,
        outcomes.values().stream()
            .mapToLong(
                outcome ->
                    outcome instanceof Outcome.Decoded piece ? piece.report().kept().size() : 0)
            .sum());
  }

  /** Counts a piece's work as its rows come, since a film's piece takes minutes. */
  private final class WorkDone {
    private final long ofARow;
    private long left;

    WorkDone(long cost, long plannedRows) {
      ofARow = cost / Math.max(1, plannedRows);
      left = cost;
    }

    void addRow() {
      count(Math.min(left, ofARow));
    }

    void finish() {
      count(left);
    }

    private void count(long work) {
      left -= work;
      reporter.count(Reporter.Count.WORK_DONE, work);
    }
  }

  private final class HeldRows implements Sink<Row> {
    private final ShardFormat.Writer writer;
    private final List<Row> held = new ArrayList<>();
    private long pieceBytes;
    private long written;
    private ShardLine.Items items = ShardLine.Items.NONE;

    HeldRows(ShardFormat.Writer writer) {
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
        write(row);
      }
      held.clear();
    }

    void write(Row row) throws IOException {
      writer.write(row);
      items = items.plus(row.header());
      written++;
    }
  }
}
