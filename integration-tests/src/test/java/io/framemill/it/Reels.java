package io.framemill.it;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_RGB24;

import io.framemill.internal.Services;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacv.FFmpegFrameRecorder;

/** Makes edited videos of 10 frames a second. */
final class Reels {
  static final Size SIZE = new Size(64, 64);

  private Reels() {}

  /**
   * Writes one shot for each word, such as {@code moving:20}: a kind, which is {@code moving},
   * {@code frozen} or {@code black}, and a number of frames.
   */
  static Path write(Path file, String shots) throws IOException, VideoException {
    List<RgbImage> frames = frames(shots);
    try (Mp4Encoder.Writer mp4 =
        Services.first(Mp4Encoder.class).open(SIZE, frames.size(), 10, 12)) {
      for (int slot = 0; slot < frames.size(); slot++) {
        mp4.put(slot, frames.get(slot));
      }
      return Files.write(file, mp4.finish());
    }
  }

  /** The same with a keyframe every two seconds, as a film has. */
  static void writeFilm(Path file, String shots) throws IOException {
    try (FFmpegFrameRecorder film =
        new FFmpegFrameRecorder(file.toFile(), SIZE.width(), SIZE.height())) {
      film.setVideoCodecName("libopenh264");
      film.setVideoBitrate(200_000);
      film.setFrameRate(10);
      film.setGopSize(20);
      film.start();
      for (RgbImage frame : frames(shots)) {
        film.recordImage(
            SIZE.width(), SIZE.height(), 8, 3, frame.stride(), AV_PIX_FMT_RGB24, frame.data());
      }
    }
  }

  private static List<RgbImage> frames(String shots) {
    List<RgbImage> frames = new ArrayList<>();
    int number = 0;
    for (String shot : shots.split(" ", -1)) {
      for (int frame = 0; frame < Integer.parseInt(shot.split(":", -1)[1]); frame++) {
        frames.add(
            picture(
                shot.startsWith("black") ? -1 : number % 2, shot.startsWith("moving") ? frame : 0));
      }
      number++;
    }
    return frames;
  }

  /** Returns waves in green (0) or in dull blue (1), or black (-1). */
  private static RgbImage picture(int colour, int shift) {
    int[] base = colour == 0 ? new int[] {40, 220, 40} : new int[] {100, 100, 130};
    byte[] pixels = new byte[(int) (3 * SIZE.area())];
    for (int at = 0; at < pixels.length && colour >= 0; at++) {
      pixels[at] =
          (byte) (base[at % 3] + (int) (25 * Math.sin((at / 3 % SIZE.width() + shift) / 5.0)));
    }
    return RgbImage.packed(SIZE, pixels);
  }
}
