package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;

/** A file that FFmpeg has open, on whichever device decodes it. */
final class FfmpegVideo implements Video {
  /** Lends a device for one read. */
  @FunctionalInterface
  interface Devices {
    Device lend(AVCodecParameters codec, VideoIndex index) throws VideoException;
  }

  private static final IndexCache INDEXES = new IndexCache();

  private final PacketCursor cursor;
  private final VideoIndex index;
  private final VideoInfo info;
  private final DecodeOptions options;
  private final Devices devices;
  private final Converter converter;

  FfmpegVideo(Blob blob, DecodeOptions options, Devices devices)
      throws VideoException, IOException {
    Natives.loadFfmpeg();
    this.options = options;
    this.devices = devices;
    cursor = new PacketCursor(blob, options);
    try {
      if (cursor.channel().size() == 0) {
        throw new VideoException(Reason.UNREADABLE, "it is empty; fetch it again");
      }
      index = INDEXES.get(blob, cursor, options);
      info = index.describe(options);
    } catch (VideoException | IOException | RuntimeException e) {
      cursor.close();
      throw e;
    }
    converter = new Converter(index.display(), options);
  }

  @Override
  public VideoInfo info() {
    return info;
  }

  @Override
  public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
    if (frames.length == 0) {
      return;
    }
    try (Device device = devices.lend(cursor.demuxer().stream().codecpar(), index)) {
      FrameReader.Output output =
          (frame, picture) -> receiver.accept(frame, converter.frameOf(picture));
      new FrameReader(index, cursor, device, options, frames, output).read();
    }
  }

  @Override
  public long picturesToDecode(int[] frames) {
    return index.plainOnly()
        ? frames[frames.length - 1] + 1L
        : Stretch.covering(index.order(), frames).stream().mapToLong(Stretch::length).sum();
  }

  @Override
  public void close() {
    converter.close();
    cursor.close();
  }
}
