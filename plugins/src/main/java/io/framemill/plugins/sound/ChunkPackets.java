package io.framemill.plugins.sound;

import io.framemill.plugins.RecentlyUsed;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.SoundDemuxer;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.jspecify.annotations.Nullable;

/** Gives the packets of any chunk: by a checked seek where it can, else by reading on. */
final class ChunkPackets implements AutoCloseable {
  /** A block's run-up is the end of the block before, and should not cost a seek. */
  private static final int KEPT_CHUNKS = 4;

  /** Reading on through so many chunks' packets is no slower than a seek. */
  private static final int NEAR_CHUNKS = 2;

  private final PacketCursor file;
  private final SoundIndex index;
  private final RecentlyUsed<Integer, List<byte[]>> kept =
      new RecentlyUsed<>(KEPT_CHUNKS, packets -> 1);
  private @Nullable SoundDemuxer demuxer;

  /** The number of the demuxer's current packet. */
  private long current = -1;

  private boolean seeksFail;

  ChunkPackets(PacketCursor file, SoundIndex index) {
    this.file = file;
    this.index = index;
  }

  List<byte[]> of(int chunk) throws VideoException, IOException {
    List<byte[]> packets = kept.find(chunk);
    if (packets == null) {
      packets = read(chunk);
      kept.keep(chunk, packets);
    }
    return packets;
  }

  /** Returns the track's codec, once a chunk has been read. */
  AVCodecParameters codec() throws VideoException, IOException {
    return demuxer().stream().codecpar();
  }

  private List<byte[]> read(int number) throws VideoException, IOException {
    Chunk chunk = index.chunk(number);
    long first = chunk.first().number();
    boolean isNear = first > current && first - current <= (long) NEAR_CHUNKS * chunk.packets();
    if (!isNear && !seeksFail && number > 0) {
      seeksFail = !seekTo(chunk.first(), index.chunk(number - 1).first());
    } else if (first <= current) {
      close();
    }
    List<byte[]> packets = new ArrayList<>();
    for (long wanted = first; wanted < first + chunk.packets(); wanted++) {
      for (; current < wanted; current++) {
        if (!demuxer().next()) {
          throw changed();
        }
      }
      AVPacket packet = demuxer().packet();
      if (wanted == first
          && (packet.pos() != chunk.first().position() || packet.size() != chunk.first().size())) {
        throw changed();
      }
      packets.add(SoundCodec.bytesOf(packet));
    }
    return packets;
  }

  /**
   * Makes a packet the current one, or else goes back to the start. A stream is entered at an
   * earlier one, since its parser has to find where packets begin.
   */
  private boolean seekTo(Bookmark wanted, Bookmark earlier) throws VideoException, IOException {
    SoundDemuxer open = demuxer();
    if (open.seek(wanted.timestamp(), earlier.position())) {
      while (open.next() && open.packet().pos() <= wanted.position()) {
        if (wanted.marks(open.packet())) {
          current = wanted.number();
          return true;
        }
      }
    }
    close();
    return false;
  }

  private static IOException changed() {
    return new IOException("it changed while it was being read");
  }

  private SoundDemuxer demuxer() throws VideoException, IOException {
    if (demuxer == null) {
      demuxer = file.openSound(index.track());
    }
    return demuxer;
  }

  /** Frees the demuxer. Another read starts afresh. */
  @Override
  public void close() {
    if (demuxer != null) {
      demuxer.close();
    }
    demuxer = null;
    current = -1;
    kept.clear();
  }
}
