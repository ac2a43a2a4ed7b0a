package io.framemill.plugins.resize;

import io.framemill.spi.Clip;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.List;

/** A resizer whose views have one of some sizes, whatever the video. */
public record SizedResizer(List<Size> knownSizes, Resizer resizer) implements Resizer {
  public SizedResizer(int height, int width, Resizer resizer) {
    this(List.of(new Size(height, width)), resizer);
  }

  @Override
  public Resize plan(VideoInfo video, Clip clip) throws VideoException {
    return resizer.plan(video, clip);
  }
}
