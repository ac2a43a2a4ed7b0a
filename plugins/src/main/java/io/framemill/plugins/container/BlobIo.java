package io.framemill.plugins.container;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FORCE;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_SIZE;
import static org.bytedeco.ffmpeg.global.avformat.avio_alloc_context;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EXIT;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_malloc;
import static org.bytedeco.ffmpeg.presets.avutil.AVERROR_EINVAL;

import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVIOInterruptCB.Callback_Pointer;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.avformat.Seek_Pointer_long_int;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/** Lets a demuxer read a channel, so that one path serves every file system. */
final class BlobIo implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  // JavaCPP has room for ten callbacks of a type, so all readers share one and pass it their id.
  private static final Map<Long, BlobIo> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong IDS = new AtomicLong();
  private static final Read_packet_Pointer_BytePointer_int READ =
      new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer id, BytePointer buffer, int length) {
          return of(id).read(buffer, length);
        }
      }.retainReference();
  private static final Seek_Pointer_long_int SEEK =
      new Seek_Pointer_long_int() {
        @Override
        public long call(Pointer id, long offset, int whence) {
          return of(id).seek(offset, whence);
        }
      }.retainReference();
  private static final Callback_Pointer INTERRUPT =
      new Callback_Pointer() {
        @Override
        public int call(Pointer id) {
          return of(id).options.expired() ? 1 : 0;
        }
      }.retainReference();

  private final Pointer id = new Id(IDS.incrementAndGet());
  private final SeekableByteChannel channel;
  private final long size;
  private final DecodeOptions options;
  private final AVIOContext context;
  private long position;
  private boolean blind;
  private @Nullable IOException failure;

  /** Shows the demuxer the first {@code size} bytes. */
  BlobIo(SeekableByteChannel channel, long size, DecodeOptions options) {
    this.channel = channel;
    this.size = size;
    this.options = options;
    BytePointer buffer = new BytePointer(av_malloc(BUFFER_BYTES));
    context = avio_alloc_context(buffer, BUFFER_BYTES, 0, id, READ, null, SEEK);
    OPEN.put(id.address(), this);
  }

  void attachTo(AVFormatContext format) {
    format.pb(context);
    format.interrupt_callback().callback(INTERRUPT).opaque(id);
  }

  /** From now on reads fetch nothing, and leave whatever was in the buffer. */
  void goBlind() {
    blind = true;
  }

  /**
   * Throws what went wrong inside a callback, which a demuxer may have taken for the file's end.
   */
  void rethrow() throws IOException, VideoException {
    options.checkDeadline();
    if (failure != null) {
      throw failure;
    }
  }

  /** Reads in one step, since sound may be read while a GPU's thread reads pictures. */
  static int readAt(SeekableByteChannel channel, long position, ByteBuffer target)
      throws IOException {
    synchronized (channel) {
      return channel.position(position).read(target);
    }
  }

  private static BlobIo of(Pointer id) {
    return requireNonNull(OPEN.get(id.address()));
  }

  private int read(BytePointer buffer, int length) {
    if (failure != null || options.expired()) {
      return AVERROR_EXIT;
    }
    if (position >= size) {
      return AVERROR_EOF;
    }
    try {
      int wanted = (int) Math.min(length, size - position);
      int read = blind ? wanted : readAt(channel, position, buffer.capacity(wanted).asByteBuffer());
      if (read <= 0) {
        throw new IOException("it became shorter while it was being read");
      }
      position += read;
      return read;
    } catch (IOException | RuntimeException e) {
      failure = e instanceof IOException io ? io : new IOException(e);
      return AVERROR_EXIT;
    }
  }

  private long seek(long offset, int whence) {
    if ((whence & AVSEEK_SIZE) != 0) {
      return size;
    }
    long target =
        switch (whence & ~AVSEEK_FORCE) {
          case 1 -> position + offset;
          case 2 -> size + offset;
          default -> offset;
        };
    if (target < 0) {
      return AVERROR_EINVAL();
    }
    position = target;
    return position;
  }

  @Override
  public void close() {
    av_free(context.buffer());
    av_free(context);
    OPEN.remove(id.address());
  }

  private static final class Id extends Pointer {
    Id(long value) {
      address = value;
    }
  }
}
