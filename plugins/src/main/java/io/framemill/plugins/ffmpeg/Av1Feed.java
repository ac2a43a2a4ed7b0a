package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_clone;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_make_writable;
import static org.bytedeco.ffmpeg.global.avcodec.av_shrink_packet;

import io.framemill.plugins.av1.Pruner;
import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** Reads AV1's packets ahead in batches, since only later frames tell which are needed. */
final class Av1Feed implements Feed {
  // At the end of a batch all slots count as needed, which costs a few frames.
  private static final int BATCH_PACKETS = 600;
  private static final long BATCH_BYTES = 16 << 20;

  private final Packets packets;
  private final PacketCursor cursor;
  private final Stretch stretch;
  private final IntPredicate wanted;
  private final Pruner pruner = new Pruner();
  private final List<AVPacket> batch = new ArrayList<>();
  private boolean[] shows = {};
  private int first;

  Av1Feed(Packets packets, PacketCursor cursor, Stretch stretch, IntPredicate wanted) {
    this.packets = packets;
    this.cursor = cursor;
    this.stretch = stretch;
    this.wanted = wanted;
  }

  @Override
  public Portion next(int number) throws VideoException, IOException {
    if (number >= first + batch.size()) {
      readBatch(number);
    }
    return new Portion(batch.get(number - first), AVDISCARD_DEFAULT, shows[number - first]);
  }

  private void readBatch(int from) throws VideoException, IOException {
    close();
    first = from;
    int number = from;
    long bytes = 0;
    do {
      bytes += hold(cursor.read(packets, number++)).size();
    } while (number <= stretch.lastPacket() && batch.size() < BATCH_PACKETS && bytes < BATCH_BYTES);
    List<ByteBuffer> contents = batch.stream().map(Bitstream::bytes).toList();
    shows = pruner.prune(contents, at -> wanted.test(from + at), number <= stretch.lastPacket());
    for (int at = 0; at < batch.size(); at++) {
      av_shrink_packet(batch.get(at), contents.get(at).limit());
    }
  }

  private AVPacket hold(AVPacket read) {
    AVPacket copy = av_packet_clone(read);
    if (copy != null) {
      batch.add(copy);
    }
    if (copy == null || av_packet_make_writable(copy) < 0) {
      throw new OutOfMemoryError("no native memory for a packet");
    }
    return copy;
  }

  @Override
  public void close() {
    batch.forEach(packet -> av_packet_free(packet));
    batch.clear();
  }
}
