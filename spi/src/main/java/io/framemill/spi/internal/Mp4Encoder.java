package io.framemill.spi.internal;

import io.framemill.spi.Appearance;
import io.framemill.spi.Blob;
import io.framemill.spi.RawPicture;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.util.Optional;

/** Makes MP4 files of H.264 and AAC. The built-in plugins provide it, since they have FFmpeg. */
public interface Mp4Encoder {

  /** Returns which code encodes, for {@code framemill doctor}. */
  String describe();

  /** Returns what a frame's size would have to be like, if it cannot be encoded. */
  Optional<String> unmetNeed(Size size);

  /**
   * Starts a file.
   *
   * @param quantizer H.264's, for every frame
   */
  Writer open(Size size, int frames, double fps, int quantizer);

  /**
   * Returns a writer that tone-maps frames as need be, scales them, and gives a file of some size
   * their middle.
   */
  Writer correcting(Appearance.Curve curve, Size scaled, Size size, Writer file);

  /** Returns what sound would have to be like, if it cannot be encoded. */
  Optional<String> unmetNeed(SoundFormat format);

  /** Starts a sound track. */
  Dubbing dub(SoundFormat format) throws VideoException;

  /** A sound track in the making, for one thread. */
  interface Dubbing extends AutoCloseable {
    /** Encodes the next stretch. */
    void add(Waveform sound) throws VideoException;

    /**
     * Returns a copy of a {@link Writer}'s file with this track, which starts with the first frame.
     *
     * @param times when to show each frame, in seconds that never fall; else as that file does
     */
    byte[] finish(Blob mute, Optional<double[]> times) throws VideoException, IOException;

    @Override
    void close();
  }

  /** One file in the making, for one thread. */
  interface Writer extends AutoCloseable {
    /** Copies a frame. Each slot gets one, in any order. */
    void put(int slot, RgbImage frame) throws VideoException;

    /** Copies a frame that a {@link YuvScaler} made. */
    void put(int slot, RawPicture frame) throws VideoException;

    /** Returns the whole file. */
    byte[] finish() throws VideoException;

    @Override
    void close();
  }
}
