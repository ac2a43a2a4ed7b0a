package io.framemill.internal.clip;

import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Blob;
import io.framemill.spi.Conditioning;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Fetches a row's image and mask, if a recipe asks for them. */
record ConditionInputs(int frames, Size size, SampledVideo sampled, ClipWorker worker)
    implements Conditioning.Inputs {

  @Override
  public RgbImage image() throws VideoException, IOException {
    String image = sampled.request().image();
    if (image == null) {
      return copy(sampled.video(), sampled.offset());
    }
    // --decoder is about the videos, and may name none that reads images.
    DecoderChain any = DecoderChain.of(worker.settings().catalog(), List.of());
    try (OpenVideo still =
        new OpenVideo(any, new Source.File(sampled.file().blob(image)), worker)) {
      return copy(still, 0);
    } catch (VideoException e) {
      throw new VideoException(
          e.reason(), "its image " + Locations.scrub(image) + ": " + e.getMessage(), e);
    }
  }

  private static RgbImage copy(OpenVideo video, int frame) throws VideoException, IOException {
    List<RgbImage> copies = new ArrayList<>();
    video.read(
        new int[] {frame},
        (index, decoded) -> copies.add(RgbImage.packed(decoded.size(), decoded.rgb().toBytes())));
    return copies.get(0);
  }

  @Override
  public Optional<Blob> mask() throws VideoException, IOException {
    String mask = sampled.request().mask();
    return mask == null ? Optional.empty() : Optional.of(sampled.file().blob(mask));
  }
}
