package io.framemill.plugins.dav1d;

import static org.bytedeco.ffmpeg.presets.avutil.AVERROR_EAGAIN;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.nio.ByteBuffer;

/** One dav1d decoder. After its first error it takes nothing more, and gives nothing more. */
public final class Dav1dStream implements AutoCloseable {
  // Where the fields of dav1d's structures lie on a 64-bit machine, in interfaces 6 and 7 alike.
  private static final int SETTINGS_THREADS = 0;
  private static final int SETTINGS_ALL_LAYERS = 16;
  private static final int SETTINGS_FRAME_SIZE_LIMIT = 20;
  private static final int SETTINGS_LOG_CALLBACK = 56;
  private static final int SETTINGS_STRICT = 64;
  private static final int DATA_SIZE = 8;
  private static final int DATA_TIMESTAMP = 24;
  private static final int PICTURE_PLANES = 16;
  private static final int PICTURE_STRIDES = 40;
  private static final int PICTURE_WIDTH = 56;
  private static final int PICTURE_HEIGHT = 60;
  private static final int PICTURE_TIMESTAMP = 72;

  /** Above the size of any of them. */
  private static final int STRUCTURE_BYTES = 1024;

  private static final int MAX_THREADS = 16;

  /**
   * A picture in dav1d's memory.
   *
   * @param tag what its packet was sent with
   * @param planes the addresses of luma and the two chromas; 0 for those that a grey one lacks
   * @param strides the bytes from row to row in luma, and in chroma
   */
  public record Planes(long tag, Size size, long[] planes, long[] strides) {}

  /** Takes a picture, which is valid only during the call. */
  @FunctionalInterface
  public interface Output {
    void accept(Planes picture) throws VideoException;
  }

  private final Dav1d.Functions dav1d;
  private final PointerByReference context = new PointerByReference();
  private final Memory data = structure();
  private final Memory picture = structure();
  private boolean failed;

  Dav1dStream(Dav1d.Functions dav1d, int threads, long maxPixels) {
    this.dav1d = dav1d;
    try (Memory settings = structure()) {
      dav1d.defaultSettings(settings);
      settings.setInt(SETTINGS_THREADS, Math.min(threads, MAX_THREADS));
      settings.setInt(SETTINGS_ALL_LAYERS, 0);
      settings.setInt(SETTINGS_FRAME_SIZE_LIMIT, (int) Math.min(maxPixels, Integer.MAX_VALUE));
      settings.setLong(SETTINGS_LOG_CALLBACK, 0);
      // From 1.4 on it then checks that each tile ends where its data does, which is how damage
      // shows.
      settings.setInt(SETTINGS_STRICT, 1);
      failed = dav1d.open(context, settings) < 0;
    }
  }

  private static Memory structure() {
    Memory memory = new Memory(STRUCTURE_BYTES);
    memory.clear();
    return memory;
  }

  /** Sends a packet, and puts out the pictures that are ready. */
  public void decode(ByteBuffer packet, long tag, Output output) throws VideoException {
    Pointer room = failed ? null : dav1d.dataCreate(data, packet.remaining());
    if (room == null) {
      failed = true;
      return;
    }
    room.getByteBuffer(0, packet.remaining()).put(packet.duplicate());
    data.setLong(DATA_TIMESTAMP, tag);
    try {
      // It leaves the data alone while a picture is waiting to be taken.
      while (!failed && data.getLong(DATA_SIZE) > 0) {
        note(dav1d.sendData(context.getValue(), data));
        receive(output);
      }
    } finally {
      dav1d.dataUnref(data);
    }
  }

  /** Puts out the pictures that its threads are still making, then forgets all references. */
  public void drain(Output output) throws VideoException {
    while (receive(output)) {}
    if (!failed) {
      dav1d.flush(context.getValue());
    }
  }

  private boolean receive(Output output) throws VideoException {
    if (failed || !note(dav1d.getPicture(context.getValue(), picture))) {
      return false;
    }
    try {
      output.accept(
          new Planes(
              picture.getLong(PICTURE_TIMESTAMP),
              new Size(picture.getInt(PICTURE_HEIGHT), picture.getInt(PICTURE_WIDTH)),
              picture.getLongArray(PICTURE_PLANES, 3),
              picture.getLongArray(PICTURE_STRIDES, 2)));
      return true;
    } finally {
      dav1d.pictureUnref(picture);
    }
  }

  /** Returns whether a call succeeded. Like FFmpeg, dav1d negates the system's error numbers. */
  private boolean note(int result) {
    failed |= result < 0 && result != AVERROR_EAGAIN();
    return result >= 0;
  }

  /** Stops it, as an error of its own would. */
  public void fail() {
    failed = true;
  }

  public boolean hasFailed() {
    return failed;
  }

  @Override
  public void close() {
    dav1d.close(context);
    data.close();
    picture.close();
  }
}
