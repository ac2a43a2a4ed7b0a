package io.framemill.internal.parquet;

import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.Member;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Spool;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files that are values in Parquet. A row group's values are compressed together, so they
 * are unpacked together, into a temporary file that stays until another group is asked for.
 */
public final class ParquetCells implements Closeable {
  /** A group is in memory as it was read, as one packed page, and unpacked. */
  private static final int COPIES = 3;

  private static final int BUDGET_MIB = (int) (Runtime.getRuntime().maxMemory() >> 20) / 2;
  private static final Semaphore FREE_MIB = new Semaphore(BUDGET_MIB, true);

  /** The values of a row group, one after another; value {@code i} ends where the next starts. */
  private record Unpacked(Member.InParquet first, ReadChannel bytes, List<Long> starts) {}

  private final Storage storage;
  private @Nullable Unpacked latest;

  public ParquetCells(Storage storage) {
    this.storage = storage;
  }

  /** Returns a channel that serves until a value of another row group is opened. */
  public ReadChannel open(Member.InParquet cell, Traffic traffic) throws IOException {
    Member.InParquet first =
        new Member.InParquet(cell.archive(), cell.column(), cell.rowGroup(), 0);
    if (latest == null || !latest.first.equals(first)) {
      close();
      latest = unpack(first, traffic);
    }
    long start = latest.starts.get(cell.value());
    return latest.bytes.view(start, latest.starts.get(cell.value() + 1) - start);
  }

  private Unpacked unpack(Member.InParquet first, Traffic traffic) throws IOException {
    traffic.expect(first.archive().size());
    try (ParquetInput input =
        new ParquetInput(storage.openUnchanged(first.archive(), traffic), first.archive().name())) {
      long bytes = input.rowGroups().get(first.rowGroup()).getTotalByteSize();
      int mebibytes = (int) Math.min(BUDGET_MIB, (COPIES * bytes) >> 20);
      List<Long> starts = new ArrayList<>(List.of(0L));
      FREE_MIB.acquireUninterruptibly(mebibytes);
      try {
        Sink<OutputStream> values =
            copy ->
                input.readValues(
                    first.rowGroup(),
                    first.column(),
                    value -> {
                      value.writeTo(copy);
                      starts.add(starts.get(starts.size() - 1) + value.length());
                    });
        return new Unpacked(first, Spool.of(values), starts);
      } catch (OutOfMemoryError e) {
        throw new ArchiveException(
            Reason.TOO_LARGE,
            "its row group takes "
                + Words.bytes(bytes)
                + ", and has to fit the heap "
                + COPIES
                + " times; raise the heap or write smaller row groups, then pass --retryFailed");
      } finally {
        FREE_MIB.release(mebibytes);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (latest != null) {
      ReadChannel bytes = latest.bytes;
      latest = null;
      bytes.close();
    }
  }
}
