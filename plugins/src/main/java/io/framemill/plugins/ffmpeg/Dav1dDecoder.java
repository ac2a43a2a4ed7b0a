package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_KEY;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_DISCARD;
import static org.bytedeco.ffmpeg.global.avutil.AV_PICTURE_TYPE_I;
import static org.bytedeco.ffmpeg.global.avutil.AV_PICTURE_TYPE_P;

import io.framemill.plugins.av1.Sequences;
import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.plugins.dav1d.Dav1dStream;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.Limits;
import io.framemill.spi.VideoException;
import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacpp.LongPointer;

/**
 * Decodes AV1 with dav1d, to the pictures that the bundled libaom gives. Their format and colour
 * tags are the index's, so it gives up where the sequence header changes.
 */
final class Dav1dDecoder implements PacketDecoder, AutoCloseable {
  // Beside a packet's number, in the tag that comes back with its picture.
  private static final long KEY = 1L << 32;
  private static final long DISCARDED = 1L << 33;

  private final Dav1dStream stream;
  private final Picture view = new Picture();
  private final Sequences sequences = new Sequences();

  Dav1dDecoder(Dav1d library, DisplayInfo display, int threads) {
    stream = library.open(threads, Limits.maxFramePixels());
    display.colours().applyTo(view.frame().format(display.pixelFormat()));
  }

  @Override
  public void decode(AVPacket packet, int number, int discard, Output output)
      throws VideoException {
    ByteBuffer bytes = Bitstream.bytes(packet);
    if (sequences.startsNew(bytes) && sequences.hasChanged()) {
      stream.fail();
    }
    long tag =
        number
            | (Sequences.isEntry(bytes) ? KEY : 0)
            | ((packet.flags() & AV_PKT_FLAG_DISCARD) != 0 ? DISCARDED : 0);
    stream.decode(bytes, tag, picture -> show(picture, output));
  }

  @Override
  public void drain(Output output) throws VideoException {
    stream.drain(picture -> show(picture, output));
  }

  /** The frame does not own its pixels, so FFmpeg copies them for whoever wants to keep it. */
  private void show(Dav1dStream.Planes picture, Output output) throws VideoException {
    if ((picture.tag() & DISCARDED) != 0) {
      return;
    }
    boolean key = (picture.tag() & KEY) != 0;
    AVFrame frame = view.frame();
    frame.height(picture.size().height()).width(picture.size().width());
    frame.flags(key ? AV_FRAME_FLAG_KEY : 0).pict_type(key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_P);
    new LongPointer(frame.data()).put(picture.planes());
    for (int plane = 0; plane < picture.planes().length; plane++) {
      frame.linesize(plane, (int) picture.strides()[Math.min(plane, 1)]);
    }
    output.accept((int) picture.tag(), frame);
  }

  @Override
  public int errors() {
    return stream.hasFailed() ? 1 : 0;
  }

  @Override
  public void close() {
    view.close();
    stream.close();
  }
}
