package io.framemill.internal.reader;

import io.framemill.internal.Sink;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.video.CoreUse;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list of pieces for a thread that has one core. Whenever the reads that are under way have
 * {@linkplain CoreUse left that core} to wait for a GPU or an extractor, it starts the next piece
 * early. So it needs no threads of the runner's, and otherwise does nothing. While a GPU is in use,
 * it also goes on past one read that has the core, so that a video on the CPU does not starve it.
 *
 * <pre>
 * piece 0  GPU  ==========
 * piece 1  GPU   =======              rows wait for piece 0
 * piece 2  CPU    ==============      holds the core
 * piece 3  GPU     ======
 * </pre>
 */
public final class ReadAhead implements AutoCloseable {
  /** With fewer, a core idles now and then; with more, only a queue grows. */
  private static final int MAX_READS = 3;

  /**
   * So many more may be on the CPU beside a GPU's: on the thread's own core, and on borrowed ones.
   */
  private static final int MAX_ON_CORES = 2;

  /** What a read runs on. */
  private enum Place {
    OWN_CORE,
    BORROWED_CORE,
    ELSEWHERE
  }

  /** A piece with more rows than this stops there until its turn. */
  private static final long MAX_ROOM_A_PIECE = 64 << 20;

  private static final long LEAST_ROOM_A_PIECE = 1 << 20;

  /** Images are made from raw rows of about so many times their size. */
  private static final int ROOM_FOR_A_GUESS = 8;

  private final List<Piece> pieces;
  private final ClipReader own;
  private final long maxRoom;
  private final SharedCores cores;
  private final List<ClipReader> added = new ArrayList<>();
  private final Deque<ClipReader> idle = new ArrayDeque<>();
  private final Deque<EarlyRead> early = new ArrayDeque<>();

  /** The pieces that are being read. */
  private final Map<Integer, Place> reading = new HashMap<>();

  private final BitSet failed = new BitSet();
  private int next;

  /** Reads with {@code reader}, which stays the caller's to close, and with more like it. */
  public ReadAhead(ClipReader reader, List<Piece> pieces) {
    this(reader, pieces, roomOfACore(), SharedCores.OF_PROCESS);
  }

  ReadAhead(ClipReader reader, List<Piece> pieces, long maxRoom, SharedCores cores) {
    this.cores = cores;
    this.pieces = pieces;
    this.own = reader;
    this.maxRoom = maxRoom;
    idle.add(reader);
  }

  /** An early read holds up to twice its room again, in rows that are being filled. */
  private static long roomOfACore() {
    Runtime runtime = Runtime.getRuntime();
    return Math.min(4 * MAX_ROOM_A_PIECE, runtime.maxMemory() / runtime.availableProcessors() / 8);
  }

  /**
   * Hands over a piece's rows, as {@link ClipReader#read} does. Pieces are expected in order, with
   * those left out that have failed; any other order costs what was read ahead.
   */
  public DecodeReport read(int number, Sink<Row> rows) throws VideoException, IOException {
    if (own.isIsolated()) {
      // Each further read would need a JVM and a GPU context of its own.
      return own.read(pieces.get(number), rows);
    }
    try {
      EarlyRead begun = earlyReadOf(number);
      return begun == null ? readNow(number, rows) : finish(begun, rows);
    } catch (VideoException e) {
      synchronized (this) {
        failed.set(number);
      }
      throw e;
    }
  }

  private synchronized @Nullable EarlyRead earlyReadOf(int number) {
    EarlyRead first = early.peek();
    return first != null && first.number() == number ? first : null;
  }

  private DecodeReport readNow(int number, Sink<Row> rows) throws VideoException, IOException {
    cancelAll();
    ClipReader reader;
    synchronized (this) {
      next = number;
      reader = begin();
      startMore();
    }
    return readWith(reader, number, rows);
  }

  private DecodeReport finish(EarlyRead read, Sink<Row> rows) throws VideoException, IOException {
    try {
      return read.handOver(rows);
    } finally {
      read.cancel();
      synchronized (this) {
        early.remove(read);
        startMore();
      }
    }
  }

  private DecodeReport readWith(ClipReader reader, int number, Sink<Row> rows)
      throws VideoException, IOException {
    try {
      return reader.read(pieces.get(number), rows, new Use(number));
    } finally {
      synchronized (this) {
        if (reading.remove(number) == Place.BORROWED_CORE) {
          cores.giveBack();
        }
        idle.push(reader);
        startMore();
      }
    }
  }

  private synchronized void leaveCore(int number) {
    // A borrowed core is kept to the end of the read.
    reading.replace(number, Place.OWN_CORE, Place.ELSEWHERE);
    startMore();
  }

  /** The last pieces stay on the device, which would else have to wait for them to end. */
  private synchronized boolean borrowCore(int number) {
    if (reading.get(number) == Place.BORROWED_CORE) {
      return true;
    }
    if (!reading.containsKey(number) || number + MAX_READS >= pieces.size() || !cores.borrow()) {
      return false;
    }
    reading.put(number, Place.BORROWED_CORE);
    startMore();
    return true;
  }

  private boolean hasTimeForMore() {
    int onOwnCore = Collections.frequency(reading.values(), Place.OWN_CORE);
    int elsewhere = Collections.frequency(reading.values(), Place.ELSEWHERE);
    return !reading.isEmpty()
        && reading.size() < MAX_READS + MAX_ON_CORES
        && elsewhere < MAX_READS
        && onOwnCore <= (cores.deviceIsInUse() ? 1 : 0);
  }

  private synchronized void startMore() {
    next = failed.nextClearBit(next);
    if (next >= pieces.size() || !hasTimeForMore() || isBeingFetched(pieces.get(next))) {
      return;
    }
    int number = next;
    Share planned = pieces.get(number).share();
    long generous =
        planned.bytes() * (planned.plan().exact() ? 2 : ROOM_FOR_A_GUESS) + LEAST_ROOM_A_PIECE;
    long room = Math.min(generous, Math.min(MAX_ROOM_A_PIECE, maxRoom));
    if (early.stream().mapToLong(EarlyRead::room).sum() + room <= maxRoom) {
      ClipReader reader = begin();
      early.add(EarlyRead.start(number, room, rows -> readWith(reader, number, rows)));
      startMore();
    }
  }

  /** A server without ranges would send the whole file to each reader that opens it. */
  private boolean isBeingFetched(Piece piece) {
    String file = piece.request().file();
    return Locations.isHttp(file)
        && reading.keySet().stream().anyMatch(it -> pieces.get(it).request().file().equals(file));
  }

  /** Marks the next piece as being read, and returns its reader: one that has the file, if any. */
  private ClipReader begin() {
    Piece piece = pieces.get(next);
    reading.put(next++, Place.OWN_CORE);
    if (idle.isEmpty()) {
      added.add(own.another());
      return added.get(added.size() - 1);
    }
    ClipReader reader =
        idle.stream().filter(it -> it.hasOpen(piece.request())).findFirst().orElse(idle.getFirst());
    idle.remove(reader);
    return reader;
  }

  private void cancelAll() {
    List<EarlyRead> unwanted;
    synchronized (this) {
      next = pieces.size();
      unwanted = List.copyOf(early);
      early.clear();
    }
    unwanted.forEach(EarlyRead::cancel);
  }

  @Override
  public void close() {
    cancelAll();
    added.forEach(ClipReader::close);
  }

  private final class Use implements CoreUse {
    private final int number;

    Use(int number) {
      this.number = number;
    }

    @Override
    public void leftForDevice() {
      cores.deviceTookARead();
      leaveCore(number);
    }

    @Override
    public void leftForExtractor() {
      leaveCore(number);
    }

    @Override
    public boolean borrowIdleCore() {
      return borrowCore(number);
    }
  }
}
