package io.framemill.spi;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Makes the tensors that a model takes beside a clip, such as a first image or a mask. */
@FunctionalInterface
public interface Conditioning {
  /** Returns the extra tensors of one clip. */
  List<Tensor> tensors(Inputs inputs) throws VideoException, IOException;

  /** Returns whether a manifest row may have a {@code mask}. If not, such a row is refused. */
  default boolean takesMask() {
    return false;
  }

  /** Returns whether it may ask for {@link Inputs#image}. If not, that frame is not decoded. */
  default boolean takesImage() {
    return true;
  }

  /** What extra tensors are made from. Framemill implements this. */
  interface Inputs {
    /** Returns the clip's number of stored frames. */
    int frames();

    /** Returns the size of the clip's stored frames. */
    Size size();

    /** Decodes the row's {@code image}, or else the video's first frame. */
    RgbImage image() throws VideoException, IOException;

    /** Returns the row's {@code mask} file, if it has one. */
    Optional<Blob> mask() throws VideoException, IOException;
  }
}
