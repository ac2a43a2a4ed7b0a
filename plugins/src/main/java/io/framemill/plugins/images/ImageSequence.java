package io.framemill.plugins.images;

import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Frame;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Images as the frames of a video. The next few are decoded while the current one is used. */
record ImageSequence(VideoInfo info, List<ImageFile> images, DecodeOptions options)
    implements Video {
  // These bound the memory of the images that are read ahead.
  private static final int MAX_AHEAD = 4;
  private static final long MAX_PIXELS_AHEAD = 1 << 24;
  private static final ExecutorService READERS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "framemill-images");
            thread.setDaemon(true);
            return thread;
          });

  @Override
  public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
    long largest = images.stream().mapToLong(image -> image.size().area()).max().orElseThrow();
    long window = 1 + Math.min(MAX_AHEAD, MAX_PIXELS_AHEAD / largest);
    Queue<Future<RgbImage>> ahead = new ArrayDeque<>();
    try {
      boolean overWhite = options.overWhite();
      int started = 0;
      for (int frame : frames) {
        options.checkDeadline();
        while (started < frames.length && ahead.size() < window) {
          ImageFile image = images.get(frames[started++]);
          ahead.add(READERS.submit(() -> image.decode(overWhite)));
        }
        receiver.accept(frame, Frame.of(await(ahead.remove())));
      }
    } finally {
      ahead.forEach(unused -> unused.cancel(false));
    }
  }

  private static RgbImage await(Future<RgbImage> image) throws VideoException, IOException {
    try {
      return image.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof VideoException verdict) {
        throw verdict;
      }
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  @Override
  public List<String> frameNames() {
    return images.stream().map(image -> image.blob().fileName()).toList();
  }

  @Override
  public long picturesToDecode(int[] frames) {
    return frames.length;
  }
}
