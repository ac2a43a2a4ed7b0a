package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.SourceCrop;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.internal.video.OpenVideo;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Blob;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.Recipe;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tensors that come from a request's own files: a recipe's conditioning, object masks, and
 * sound. With them goes the place of its crop.
 */
final class SideTensors {
  private final SampledVideo sampled;
  private final VideoWorker worker;
  private final List<Field> measured;
  private final Map<List<Object>, List<Tensor>> conditioningByShape = new HashMap<>();
  private final @Nullable RgbImage firstFrame;

  SideTensors(SampledVideo sampled, VideoWorker worker) throws VideoException, IOException {
    this.sampled = sampled;
    this.worker = worker;
    measured = worker.settings().schema().fields();
    // Later on the video is being read, and cannot be asked for this.
    boolean mayBeAsked =
        sampled.recipe().takes(Conditioning::takesImage) && sampled.request().image() == null;
    firstFrame = mayBeAsked ? copy(sampled.video(), sampled.offset()) : null;
  }

  /**
   * Returns a row's tensors: on part 0 the conditioning of its clip, and on each its own masks and
   * sound.
   */
  List<Value> of(PlannedClip clip, RowHeader row, Optional<SampleRange> sound)
      throws VideoException, IOException {
    List<Value> tensors =
        new ArrayList<>(row.position().part() == 0 ? conditioning(clip.whole()) : List.of());
    if (worker.settings().cropBorders()) {
      tensors.add(SourceCrop.of(clip.picture()));
    }
    if (sampled.masks().isPresent()) {
      tensors.addAll(sampled.masks().get().tensors(row, clip.crop(), clip.resize()));
    }
    if (sound.isPresent()) {
      if (tensors.stream().anyMatch(tensor -> tensor.name().equals(SoundTensor.NAME))) {
        throw new VideoException(
            Reason.BAD_PARAMS,
            "its recipe gives a tensor named audio, as --audio does; leave that flag out");
      }
      tensors.add(SoundTensor.of(sampled.sound().orElseThrow(), sound.get()));
    }
    for (Value tensor : tensors) {
      if (tensor instanceof Tensor && measured.contains(Field.of(tensor))) {
        throw new VideoException(
            Reason.BAD_PARAMS,
            "its row has a tensor %s already, which --measure gives too; rename that one"
                .formatted(tensor.name()));
      }
    }
    return tensors;
  }

  private List<Tensor> conditioning(RowHeader clip) throws VideoException, IOException {
    Optional<PluginInstance<Recipe>> recipe = sampled.recipe().conditioned();
    List<Object> shape = List.of(clip.frames(), clip.size());
    if (recipe.isPresent() && !conditioningByShape.containsKey(shape)) {
      conditioningByShape.put(
          shape,
          recipe
              .get()
              .call(it -> List.copyOf(it.conditioning().orElseThrow().tensors(new Inputs(clip)))));
    }
    return conditioningByShape.getOrDefault(shape, List.of());
  }

  private static RgbImage copy(OpenVideo video, int frame) throws VideoException, IOException {
    List<RgbImage> copies = new ArrayList<>();
    video.read(
        new int[] {frame},
        (index, decoded) -> copies.add(RgbImage.packed(decoded.size(), decoded.rgb().toBytes())));
    return copies.get(0);
  }

  private final class Inputs implements Conditioning.Inputs {
    private final RowHeader clip;

    Inputs(RowHeader clip) {
      this.clip = clip;
    }

    @Override
    public int frames() {
      return clip.frames();
    }

    @Override
    public Size size() {
      return clip.size();
    }

    @Override
    public RgbImage image() throws VideoException, IOException {
      String image = sampled.request().image();
      if (image == null) {
        return RgbImage.packed(
            requireNonNull(firstFrame, "an image that it does not take").size(),
            firstFrame.toBytes());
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

    @Override
    public Optional<Blob> mask() throws VideoException, IOException {
      String mask = sampled.request().mask();
      return mask == null ? Optional.empty() : Optional.of(sampled.file().blob(mask));
    }
  }
}
