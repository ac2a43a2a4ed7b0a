package io.framemill.plugins.sound;

import static java.util.Objects.requireNonNull;

import io.framemill.plugins.RecentlyUsed;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes chunks as {@link SoundIndex} lays down, and keeps the latest for clips that overlap. */
final class ChunkDecoder implements AutoCloseable {
  /** That is 20 seconds of stereo. */
  private static final long MAX_KEPT_BYTES = 8 << 20;

  /**
   * Samples in their place, which is counted at their own rate.
   *
   * @param start the number of the first
   * @param from that of the first that is heard
   * @param to the one after the last that is heard
   */
  record Placed(Samples samples, long start, long from, long to) {}

  /** What is heard of a chunk. */
  record Decoded(List<Placed> samples, List<Loss> losses) {
    long bytes() {
      return samples.stream().mapToLong(placed -> placed.samples.bytes()).sum();
    }
  }

  private final SoundIndex index;
  private final ChunkPackets packets;
  private final DecodeOptions options;
  private final RecentlyUsed<Integer, Decoded> kept =
      new RecentlyUsed<>(MAX_KEPT_BYTES, Decoded::bytes);

  // The open decoder, the block that it was started for, and the chunk that it takes next.
  private @Nullable SoundCodec codec;
  private int block;
  private int next;

  ChunkDecoder(SoundIndex index, PacketCursor file, DecodeOptions options) {
    this.index = index;
    packets = new ChunkPackets(file, index);
    this.options = options;
  }

  Decoded decode(int number) throws VideoException, IOException {
    if (kept.find(number) == null) {
      if (codec == null || block != SoundIndex.blockOf(number) || next > number) {
        closeCodec();
        block = SoundIndex.blockOf(number);
        next = index.runUpTo(block);
      }
      for (; next <= number; next++) {
        Decoded decoded = decodeNext();
        if (next >= block) {
          kept.keep(next, decoded);
        }
      }
    }
    return requireNonNull(kept.find(number));
  }

  private Decoded decodeNext() throws VideoException, IOException {
    options.checkDeadline();
    Chunk chunk = index.chunk(next);
    List<byte[]> all = packets.of(next);
    if (codec == null || !chunk.setup().equals(index.chunk(next - 1).setup())) {
      closeCodec();
      codec = new SoundCodec(packets.codec(), chunk.setup());
    }
    Decoded decoded = new Decoded(new ArrayList<>(), new ArrayList<>());
    double offset = 0;
    for (int packet = 0; packet < all.size(); packet++) {
      Optional<List<Samples>> intact = codec.decode(all.get(packet));
      for (Samples samples : intact.orElse(List.of())) {
        if (chunk.isHeard()) {
          decoded.samples.add(place(samples, chunk, offset));
        }
        offset += samples.seconds();
      }
      if (intact.isEmpty()) {
        double from = chunk.start() + offset;
        offset += chunk.seconds() / all.size();
        if (!index.endsWith(next) || packet < all.size() - 1) {
          decoded.losses.add(new Loss(Loss.Kind.DAMAGED, from, chunk.start() + offset));
        }
      }
    }
    return decoded;
  }

  private Placed place(Samples samples, Chunk chunk, double offset) {
    int rate = samples.shape().rate();
    long start = chunk.sampleAt(offset, rate);
    return new Placed(
        samples,
        start,
        Math.max(start, chunk.sampleAt(chunk.heardFrom(), rate)),
        Math.min(start + samples.count(), index.endOf(next, rate)));
  }

  private void closeCodec() {
    if (codec != null) {
      codec.close();
    }
    codec = null;
  }

  /** Frees what is native. Another read starts afresh. */
  @Override
  public void close() {
    closeCodec();
    packets.close();
  }
}
