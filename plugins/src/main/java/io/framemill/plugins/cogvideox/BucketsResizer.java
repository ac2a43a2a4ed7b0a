package io.framemill.plugins.cogvideox;

import static java.util.Comparator.comparingLong;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.TorchKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The {@code cogvideox-buckets} resize. */
@AutoService(ResizerFactory.class)
public final class BucketsResizer extends BuiltIn implements ResizerFactory {
  public BucketsResizer() {
    super(
        "cogvideox-buckets",
        "Stretches each frame to the nearest bucket that fits.",
        Bucket.BUCKETS);
  }

  @Override
  public Resizer create(Arguments arguments) {
    return new Nearest(arguments);
  }

  private record Nearest(Arguments arguments) implements Resizer {
    private Bucket bucket(VideoInfo video) throws VideoException {
      return Collections.min(
          Bucket.fitting(arguments, video),
          comparingLong(bucket -> bucket.distanceTo(video.size())));
    }

    @Override
    public Resize plan(VideoInfo video, Clip clip) throws VideoException {
      Size size = bucket(video).size();
      return Resize.to(
          TorchKernel.BILINEAR_ANTIALIAS, Limits.checkSize(size.height(), size.width()));
    }

    @Override
    public List<Size> knownSizes() {
      return arguments.get(Bucket.BUCKETS).stream().map(Bucket::size).toList();
    }

    /** The loader picks a length and a size each by itself, so together they may be no bucket. */
    @Override
    public Optional<String> warning(VideoInfo video, Clip clip) throws VideoException {
      Bucket nearest = bucket(video);
      Bucket made = new Bucket(clip.length(), nearest.size());
      return arguments.get(Bucket.BUCKETS).contains(made)
          ? Optional.empty()
          : Optional.of(
              ("its clip has %s frames, but the size of the bucket %s, which names %s; add the"
                      + " bucket %s if your trainer is to take that shape")
                  .formatted(clip.length(), nearest, nearest.frames(), made));
    }
  }
}
