package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.clip.DecodeReport;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.format.MeasuredStream;
import io.framemill.internal.format.Row;
import io.framemill.internal.format.ShardFormat;
import io.framemill.internal.storage.Draft;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes one shard and commits it: the draft, then its receipt, then its name in {@code data/}. */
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
  private final String run;
  private final String name;
  private final List<Piece> pieces;
  private final Reporter reporter;
  private final SortedMap<Integer, Outcome> outcomes = new TreeMap<>();

  public ShardWriter(
      Dataset dataset,
      ShardFormat format,
      String run,
      String name,
      List<Piece> pieces,
      Reporter reporter) {
    this.dataset = dataset;
    this.format = format;
    this.run = run;
    this.name = name;
    this.pieces = pieces;
    this.reporter = reporter;
  }

  /** Returns whether the shard has pieces, and no earlier attempt has committed it. */
  public boolean isNeeded() throws IOException {
    return !pieces.isEmpty()
        && dataset.storage().stat(dataset.path(Dataset.Folder.DATA, name)).isEmpty();
  }

  public void write(RowSource source) {
    try {
      boolean committed = false;
      while (!committed) {
        try (Draft draft =
            dataset.draft(dataset.path(Dataset.Folder.DATA, name), Draft.Mode.KEEP_EXISTING)) {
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

  /** Returns false as soon as a piece fails after some of its rows have gone into the file. */
  private boolean tryWrite(RowSource source, Draft draft) throws IOException {
    MeasuredStream file = new MeasuredStream(draft.stream());
    HeldRows rows = new HeldRows(format.writer(file));
    for (int number = 0; number < pieces.size(); number++) {
      Outcome before = outcomes.get(number);
      if (before != null && before.kind() == Outcome.Kind.FAILED) {
        continue;
      }
      Piece piece = pieces.get(number);
      Outcome outcome = Outcome.pending(run, piece, name);
      boolean doomed = false;
      try {
        outcome = outcome.written(source.produce(number, rows));
        rows.keepPiece();
      } catch (VideoException e) {
        outcome = outcome.failed(piece.request(), e);
        doomed = !rows.dropPiece();
      }
      outcomes.put(number, outcome);
      if (before == null) {
        count(piece, outcome);
      }
      if (doomed) {
        return false;
      }
    }
    rows.writer.finish();
    String checksum = ShardLine.spell(file.getChecksum().getValue());
    commit(draft, new ShardLine(name, rows.written, file.bytes(), checksum, rows.items));
    return true;
  }

  private void count(Piece piece, Outcome outcome) {
    int lastClip = requireNonNull(piece.plan()).clips() - 1;
    reporter.count(
        Reporter.Count.VIDEOS_DECODED,
        piece.clips().stream().filter(clip -> clip == lastClip).count());
    reporter.count(Reporter.Count.WORK_DONE, piece.share().cost());
    if (outcome.report() == null) {
      reporter.failure(requireNonNull(outcome.reason()));
    } else {
      outcome.report().countInto(reporter);
    }
  }

  private void commit(Draft draft, ShardLine line) throws IOException {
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
              .map(Outcome::report)
              .filter(Objects::nonNull)
              .mapToLong(report -> report.clips().size())
              .sum());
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
        writer.write(row);
        items = items.plus(row.header());
      }
      written += held.size();
      held.clear();
    }
  }
}
