package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.sound.FileSound;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A file that FFmpeg has open, on whichever device decodes it. */
public final class FfmpegVideo implements Video {
  /** Decodes one or more distinct, rising frames into main memory. */
  @FunctionalInterface
  public interface Reader {
    void read(VideoIndex index, PacketCursor cursor, int[] frames, FrameReader.Output output)
        throws VideoException, IOException;

    /** See {@link Video#speedAdvice}. */
    default Optional<String> speedAdvice(VideoIndex index) {
      return Optional.empty();
    }
  }

  private static final IndexCache INDEXES = new IndexCache();

  private final PacketCursor cursor;
  private final VideoIndex index;
  private final VideoInfo info;
  private final Reader reader;
  private final Converter converter;
  private final Optional<FileSound> sound;

  public FfmpegVideo(Blob blob, DecodeOptions options, Reader reader)
      throws VideoException, IOException {
    Natives.loadFfmpeg();
    this.reader = reader;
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
    sound = index.sound().map(track -> new FileSound(track, cursor, options));
  }

  @Override
  public VideoInfo info() {
    return info;
  }

  @Override
  public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
    converter.read(
        (some, output) -> reader.read(index, cursor, some, output),
        info.frameCount(),
        frames,
        receiver);
  }

  @Override
  public long picturesToDecode(int[] frames) {
    return index.stretches(converter.toDecode(frames, info.frameCount())).stream()
        .mapToLong(Stretch::length)
        .sum();
  }

  @Override
  public Optional<String> speedAdvice() {
    return reader.speedAdvice(index);
  }

  @Override
  public boolean hasFixedSizeFrames() {
    return index.packets().haveFixedSize();
  }

  @Override
  public Optional<Sound> sound() {
    return sound.map(FileSound::afresh);
  }

  @Override
  public List<SoundTrack> soundTracks() throws VideoException, IOException {
    return cursor.soundTracks();
  }

  @Override
  public void close() {
    sound.ifPresent(FileSound::close);
    converter.close();
    cursor.close();
  }
}
