package io.framemill.plugins.mp4;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Appearance;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.util.Optional;
import java.util.function.Supplier;

/** Encodes with what an LGPL build of FFmpeg has: OpenH264, and its own AAC. */
@AutoService(Mp4Encoder.class)
public final class FfmpegMp4Encoder implements Mp4Encoder {
  static final int BLOCK = 16;

  // The bounds of H.264's level 5.2, the highest that it writes, in blocks.
  private static final int MAX_BLOCKS = 36_864;
  private static final int MAX_BLOCKS_A_SIDE = 543;

  private static final class Once {
    static final Optional<InstalledOpenH264> FOUND = InstalledOpenH264.find(System.getenv());
  }

  /** Looking for it takes a while, so only those who encode ask. */
  private final Supplier<Optional<InstalledOpenH264>> installed;

  public FfmpegMp4Encoder() {
    this(() -> Once.FOUND);
  }

  FfmpegMp4Encoder(Supplier<Optional<InstalledOpenH264>> installed) {
    this.installed = installed;
  }

  @Override
  public String describe() {
    return installed
        .get()
        .map(InstalledOpenH264::toString)
        .orElseGet(() -> "the bundled OpenH264; for over twice the speed, " + howToInstall());
  }

  private static String howToInstall() {
    String variable = InstalledOpenH264.LIBRARY.variable();
    String install = "install OpenH264 2.6.0, as by 'conda install openh264=2.6.0'";
    return InstalledOpenH264.LIBRARY.isNamedIn(System.getenv())
        ? "unset " + variable + ", which names no OpenH264 2.6.0 that loads, and " + install
        : install;
  }

  @Override
  public Optional<String> unmetNeed(Size size) {
    if (size.height() % 2 != 0 || size.width() % 2 != 0) {
      return Optional.of("an even height and width");
    }
    if (Math.min(size.height(), size.width()) < BLOCK) {
      return Optional.of("a height and width of at least " + BLOCK);
    }
    long down = (size.height() - 1L) / BLOCK + 1;
    long across = (size.width() - 1L) / BLOCK + 1;
    return down * across > MAX_BLOCKS || Math.max(down, across) > MAX_BLOCKS_A_SIDE
        ? Optional.of(
            "an area of at most 2304x4096, and no side above " + BLOCK * MAX_BLOCKS_A_SIDE)
        : Optional.empty();
  }

  @Override
  public Writer open(Size size, int frames, double fps, int quantizer) {
    Natives.loadFfmpeg();
    return new ClipWriter(size, () -> new Mp4File(size, frames, fps, quantizer, installed.get()));
  }

  @Override
  public Writer correcting(Appearance.Curve curve, Size scaled, Size size, Writer file) {
    return new CorrectingWriter(curve, scaled, size, file);
  }

  @Override
  public Optional<String> unmetNeed(SoundFormat format) {
    return AacEncoder.RATES.contains(format.rate())
        ? Optional.empty()
        : Optional.of(
            AacEncoder.RATES.stream()
                .map(String::valueOf)
                .collect(joining(", ", "one of the rates ", "")));
  }

  @Override
  public Dubbing dub(SoundFormat format) throws VideoException {
    Natives.loadFfmpeg();
    return new Dubber(format);
  }
}
