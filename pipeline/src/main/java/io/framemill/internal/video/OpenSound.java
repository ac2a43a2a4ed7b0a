package io.framemill.internal.video;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Decoder;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.util.List;

/** A video's sound, in the hands of a decoder that it holds to its contract. */
final class OpenSound implements Sound {
  private final PluginInstance<Decoder> decoder;
  private final Sound sound;
  private final Deadline deadline;
  private final Runnable onFailure;

  OpenSound(PluginInstance<Decoder> decoder, Sound sound, Deadline deadline, Runnable onFailure) {
    this.decoder = decoder;
    this.sound = sound;
    this.deadline = deadline;
    this.onFailure = onFailure;
  }

  @Override
  public Waveform read(long first, int count, SoundFormat format)
      throws VideoException, IOException {
    deadline.check();
    try {
      Waveform given = decoder.call(it -> sound.read(first, count, format));
      if (given.channels() != format.channels() || given.length() != count) {
        throw decoder.blame(
            "gave sound of %s by %s samples, not %s by %s"
                .formatted(given.channels(), given.length(), format.channels(), count));
      }
      return given;
    } catch (VideoException | IOException e) {
      onFailure.run();
      // It may pass through another decoder's read, which must not take it for its own refusal.
      if (e instanceof DeclinedException declined) {
        throw new VideoException(declined.reason(), declined.getMessage(), declined);
      }
      throw e;
    }
  }

  @Override
  public List<String> warnings() {
    return List.copyOf(sound.warnings());
  }

  @Override
  public boolean hasFixedSize() {
    return sound.hasFixedSize();
  }
}
