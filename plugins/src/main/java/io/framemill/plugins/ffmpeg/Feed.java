package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;
import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_NONREF;

import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.function.IntPredicate;
import org.bytedeco.ffmpeg.avcodec.AVPacket;

/** Gives the packets of a {@link Stretch}, without the pictures that no wanted one needs. */
@FunctionalInterface
interface Feed extends AutoCloseable {
  /**
   * What is left of a packet. It is valid until the next is asked for.
   *
   * @param packet empty if there is nothing to decode
   * @param discard the {@code AVDISCARD_} level to decode it at
   * @param shows whether its picture is to come out
   */
  record Portion(AVPacket packet, int discard, boolean shows) {}

  /** Returns a packet's portion. They are asked for in order, from the stretch's first. */
  Portion next(int number) throws VideoException, IOException;

  @Override
  default void close() {}

  /** Returns the feed that suits a file's codec, given which packets carry wanted frames. */
  static Feed of(
      VideoIndex index,
      PacketCursor cursor,
      Bitstream bitstream,
      Stretch stretch,
      IntPredicate wanted) {
    if (index.isAv1()) {
      return new Av1Feed(index.packets(), cursor, stretch, wanted);
    }
    return number -> {
      AVPacket packet = cursor.read(index.packets(), number);
      boolean skip =
          index.order().reordered()
              && bitstream.isDisposable(Bitstream.bytes(packet))
              && !wanted.test(number);
      return new Portion(packet, skip ? AVDISCARD_NONREF : AVDISCARD_DEFAULT, !skip);
    };
  }
}
