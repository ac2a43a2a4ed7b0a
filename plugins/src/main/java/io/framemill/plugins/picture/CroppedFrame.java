package io.framemill.plugins.picture;

import io.framemill.spi.Region;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.BitSet;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * A part of a decoded frame. No pixel is copied.
 *
 * @param window holds the latest cropped picture of any frame of the video
 */
public record CroppedFrame(NativeFrame whole, Region region, Picture window)
    implements NativeFrame {
  @Override
  public Size size() {
    return region.size();
  }

  @Override
  public RgbImage rgb() throws VideoException {
    return whole.rgb().cropped(region);
  }

  @Override
  public RgbRows rows(Patch patch) throws VideoException {
    BitSet moved = new BitSet();
    patch.rows().stream().forEach(y -> moved.set(region.top() + y));
    RgbRows rows =
        whole.rows(new Patch(moved, region.left() + patch.left(), region.left() + patch.right()));
    return (y, row) -> rows.copy(region.top() + y, row);
  }

  @Override
  public AVFrame picture() throws VideoException {
    AVFrame picture = whole.picture();
    Resize.Corner corner =
        orientation()
            .inStored(new Resize.Corner(region.top(), region.left()), size(), whole.size());
    Size stored = orientation().apply(size());
    // Pixels that are not square have been stretched since.
    double narrowing = (double) picture.width() / orientation().apply(whole.size()).width();
    int left = (int) Math.ceil(corner.left() * narrowing);
    // Two columns may share their chroma.
    left += left & 1;
    int right = Math.max(left + 1, (int) ((corner.left() + stored.width()) * narrowing));
    return window.show(
        picture, new Region(corner.top(), left, new Size(stored.height(), right - left)));
  }

  @Override
  public Orientation orientation() {
    return whole.orientation();
  }
}
