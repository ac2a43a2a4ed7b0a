package io.framemill.spi;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is known of a video before any frame is decoded for output. Immutable. */
public final class VideoInfo implements Serializable {
  private static final long serialVersionUID = 1;

  /** Where the frames come from. Some reference loaders treat each kind in its own way. */
  public enum Kind {
    /** A video file or a generated video. */
    VIDEO,
    /** One image. */
    IMAGE,
    /** The images of a folder. */
    IMAGE_FOLDER,
    /** Images that a manifest row lists. */
    IMAGE_LIST
  }

  /**
   * The whole video that one was {@linkplain #slice sliced} from.
   *
   * @param offset the number there of the slice's first frame
   * @param frameCount the whole video's
   * @param duration the whole video's
   */
  public record Whole(int offset, int frameCount, double duration) implements Serializable {}

  private final Kind kind;
  private final double[] timestamps;
  private final double duration;
  private final double declaredRate;
  private final List<Size> sizes;
  private final int[] keyframes;
  private final int[] gaps;
  private final double shortestStep;
  private final Appearance appearance;
  private final @Nullable Whole whole;
  private final List<String> warnings;

  private VideoInfo(Builder builder) {
    kind = builder.kind;
    timestamps = builder.timestamps;
    duration = builder.duration;
    declaredRate = builder.declaredRate;
    sizes = builder.sizes;
    keyframes = builder.keyframes;
    gaps = builder.gaps;
    shortestStep =
        gaps.length == 0
            ? 0
            : IntStream.range(1, timestamps.length)
                .mapToDouble(frame -> timestamps[frame] - timestamps[frame - 1])
                .min()
                .orElse(0);
    appearance = builder.appearance;
    whole = builder.whole;
    warnings = List.copyOf(builder.warnings);
  }

  private VideoInfo(VideoInfo other, Size size) {
    kind = other.kind;
    timestamps = other.timestamps;
    duration = other.duration;
    declaredRate = other.declaredRate;
    sizes = Collections.nCopies(other.sizes.size(), size);
    keyframes = other.keyframes;
    gaps = other.gaps;
    shortestStep = other.shortestStep;
    appearance = other.appearance;
    whole = other.whole;
    warnings = other.warnings;
  }

  /**
   * Starts to describe a video by its frames' own times.
   *
   * @param size the upright size of the first frame
   * @param timestamps each frame's start in seconds, rising from 0
   * @param duration seconds from the first frame's start to the last frame's end
   */
  public static Builder builder(Size size, double[] timestamps, double duration) {
    return new Builder(size, timestamps.clone(), duration);
  }

  /** Starts to describe a video whose frames come at a steady rate. */
  public static Builder atRate(Size size, int frameCount, double rate) {
    double[] timestamps = new double[frameCount];
    Arrays.setAll(timestamps, frame -> frame / rate);
    return new Builder(size, timestamps, frameCount / rate).declaredRate(rate);
  }

  /** Returns where the frames come from. */
  public Kind kind() {
    return kind;
  }

  /** Returns the number of pictures that a decode from start to end gives: at least 1. */
  public int frameCount() {
    return timestamps.length;
  }

  /** Returns the upright size of the first frame. */
  public Size size() {
    return sizes.get(0);
  }

  /** Returns a frame's upright size where that is known, as for images; else {@link #size()}. */
  public Size size(int frame) {
    return sizes.get(sizes.size() == 1 ? 0 : frame);
  }

  /** Returns the seconds from the first frame's start to this frame's. */
  public double timestamp(int frame) {
    return timestamps[frame];
  }

  /** Returns when a frame leaves the screen: at the next one, unless a gap follows it. */
  public double end(int frame) {
    if (frame + 1 == frameCount()) {
      return duration();
    }
    return followsGap(frame + 1)
        ? Math.min(timestamps[frame + 1], timestamps[frame] + shortestStep)
        : timestamps[frame + 1];
  }

  /** Returns whether footage is missing just before a frame, as where a stream lacks a segment. */
  public boolean followsGap(int frame) {
    return Arrays.binarySearch(gaps, frame) >= 0;
  }

  /** Returns what is left to do to its frames for them to look as they were meant to. */
  public Appearance appearance() {
    return appearance;
  }

  /** Returns where it lies in the whole video, which may be itself. */
  public Whole whole() {
    return whole == null ? new Whole(0, frameCount(), duration()) : whole;
  }

  /** Returns the seconds from the first frame's start to the last frame's end, to 6 decimals. */
  public double duration() {
    return Math.max(1, Math.rint(duration * 1e6)) / 1e6;
  }

  /** Returns {@link #frameCount()} over {@link #duration()}. */
  public double measuredRate() {
    return frameCount() / duration();
  }

  /** Returns the rate that the file states, or else the measured rate to 3 decimals. */
  public double declaredRate() {
    return declaredRate > 0 ? declaredRate : Math.rint(measuredRate() * 1e3) / 1e3;
  }

  /** Returns the numbers of the keyframes, rising. */
  public int[] keyframes() {
    return keyframes.clone();
  }

  /** Returns what a user should know of this video. Each is written to the dataset's ledger. */
  public List<String> warnings() {
    return warnings;
  }

  /** Returns this video with all its frames cropped to a size. */
  public VideoInfo croppedTo(Size size) {
    return new VideoInfo(this, size);
  }

  /** Returns the frames from {@code from} up to, but without, {@code to} as a video of its own. */
  public VideoInfo slice(int from, int to) {
    Objects.checkFromToIndex(from, to, frameCount());
    if (from == 0 && to == frameCount()) {
      return this;
    }
    double start = timestamps[from];
    double end = to < frameCount() ? end(to - 1) : duration;
    double[] shifted = Arrays.stream(timestamps, from, to).map(time -> time - start).toArray();
    Builder slice = new Builder(size(from), shifted, end - start).declaredRate(declaredRate);
    if (kind != Kind.VIDEO) {
      slice.images(kind, sizes.subList(from, to));
    }
    warnings.forEach(slice::warning);
    slice.whole = new Whole(whole().offset + from, whole().frameCount, whole().duration);
    slice
        .appearance(appearance)
        .gaps(
            Arrays.stream(gaps)
                .filter(frame -> frame > from && frame < to)
                .map(frame -> frame - from)
                .toArray());
    IntStream inside = Arrays.stream(keyframes).filter(frame -> frame >= from && frame < to);
    return slice.keyframes(inside.map(frame -> frame - from).toArray()).build();
  }

  @Override
  public String toString() {
    return frameCount() + " frames of " + size() + " in " + duration() + " s";
  }

  /** Collects the optional facts of a {@link VideoInfo}. */
  public static final class Builder {
    private final double[] timestamps;
    private final double duration;
    private final List<String> warnings = new ArrayList<>();
    private Kind kind = Kind.VIDEO;
    private double declaredRate;
    private List<Size> sizes;
    private int[] keyframes;
    private int[] gaps = {};
    private Appearance appearance = Appearance.PLAIN;
    private @Nullable Whole whole;

    private Builder(Size size, double[] timestamps, double duration) {
      if (timestamps.length == 0 || timestamps[0] != 0) {
        throw new IllegalArgumentException("a video needs a first frame, at 0 seconds");
      }
      for (int frame = 1; frame < timestamps.length; frame++) {
        if (!(timestamps[frame] > timestamps[frame - 1])) {
          throw new IllegalArgumentException("the timestamp of frame " + frame + " does not rise");
        }
      }
      this.sizes = List.of(size);
      this.timestamps = timestamps;
      this.duration = duration;
      this.keyframes = IntStream.range(0, timestamps.length).toArray();
    }

    /** Sets the average frame rate that the file states; 0 means that it states none. */
    public Builder declaredRate(double rate) {
      declaredRate = rate;
      return this;
    }

    /** Sets the numbers of the keyframes, rising. By default every frame is one. */
    public Builder keyframes(int[] frames) {
      keyframes = frames.clone();
      return this;
    }

    /** Sets the frames, rising, before which footage is missing. */
    public Builder gaps(int[] frames) {
      gaps = frames.clone();
      return this;
    }

    /** Says what the decoder leaves undone of tone-mapping the frames and squaring their pixels. */
    public Builder appearance(Appearance left) {
      appearance = left;
      return this;
    }

    /** Says that the frames are images, and gives the upright size of each. */
    public Builder images(Kind imageKind, List<Size> imageSizes) {
      if (imageSizes.size() != timestamps.length) {
        throw new IllegalArgumentException(
            imageSizes.size() + " sizes for " + timestamps.length + " images");
      }
      kind = imageKind;
      sizes = List.copyOf(imageSizes);
      return this;
    }

    /** Adds a warning. */
    public Builder warning(String warning) {
      warnings.add(warning);
      return this;
    }

    /** Returns the description. */
    public VideoInfo build() {
      return new VideoInfo(this);
    }
  }
}
