package io.framemill.plugins.cogvideox;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.PillowKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code cogvideox} recipe. */
@AutoService(RecipeFactory.class)
public final class CogVideoRecipe extends BuiltIn implements RecipeFactory {
  private static final Plugin SAMPLER = new CogVideoSampler();
  private static final Plugin RESIZER = new CogVideoResizer();
  private static final Parameter<String> CONDITION =
      Parameter.choice(
              "condition",
              List.of("none", "image"),
              "Whether to add the row's image, or else the first frame.")
          .withDefault("none");

  public CogVideoRecipe() {
    super(
        "cogvideox",
        "CogVideoX's fixed-size clips, with condition images and masks.",
        List.of(SAMPLER, RESIZER),
        CONDITION);
  }

  @Override
  public Recipe create(Arguments arguments) {
    return Recipe.of(arguments.forwardTo(SAMPLER), arguments.forwardTo(RESIZER))
        .withTensor("layout", "TCHW")
        .withConditioning(new ImageAndMask(arguments.get(CONDITION).equals("image")));
  }

  private record ImageAndMask(boolean withImage) implements Conditioning {
    @Override
    public boolean takesImage() {
      return withImage;
    }

    @Override
    public boolean takesMask() {
      return true;
    }

    @Override
    public List<Tensor> tensors(Inputs inputs) throws VideoException, IOException {
      List<Tensor> tensors = new ArrayList<>();
      if (withImage) {
        tensors.add(image(inputs.image(), inputs.size()));
      }
      Optional<Blob> file = inputs.mask();
      if (file.isPresent()) {
        Mask mask = Mask.read(file.get(), inputs.frames(), inputs.size());
        tensors.add(mask.tensor());
        tensors.add(mask.latent());
      }
      return tensors;
    }

    private static Tensor image(RgbImage source, Size size) throws VideoException {
      try (Kernel.Scaler scaler = PillowKernel.BICUBIC.open(size)) {
        byte[] interleaved = ((RgbImage) scaler.scale(Frame.of(source))).toBytes();
        byte[] planar = new byte[interleaved.length];
        int area = (int) size.area();
        for (int i = 0; i < interleaved.length; i++) {
          planar[i % 3 * area + i / 3] = interleaved[i];
        }
        return new Tensor("image", "uint8", "CHW", List.of(3, size.height(), size.width()), planar);
      }
    }
  }
}
