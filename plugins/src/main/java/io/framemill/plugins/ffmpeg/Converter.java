package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.swscale.SWS_BILINEAR;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.CroppedFrame;
import io.framemill.plugins.picture.LumaPlane;
import io.framemill.plugins.picture.NativeFrame;
import io.framemill.plugins.picture.Orientation;
import io.framemill.plugins.picture.Patch;
import io.framemill.plugins.picture.PatchConverter;
import io.framemill.plugins.picture.Picture;
import io.framemill.plugins.picture.RgbRows;
import io.framemill.plugins.picture.Swscale;
import io.framemill.plugins.picture.Tonemapper;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Frame;
import io.framemill.spi.Region;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Luma;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** Turns the decoded pictures of one video into upright frames, and owns what that takes. */
final class Converter implements AutoCloseable {
  /** Decodes one or more distinct, rising frames. */
  @FunctionalInterface
  interface Pictures {
    void read(int[] frames, FrameReader.Output output) throws VideoException, IOException;
  }

  private final DisplayInfo display;
  private final DecodeOptions options;
  private final Swscale swscale = new Swscale(SWS_BILINEAR);
  private final PatchConverter patches = new PatchConverter(SWS_BILINEAR);
  private final Canvas unturned = new Canvas();
  private final Canvas current = new Canvas();
  private final Picture window = new Picture();
  private final Set<Kept> kept = new HashSet<>();
  private @Nullable Tonemapper tonemapper;

  Converter(DisplayInfo display, DecodeOptions options) {
    this.display = display;
    this.options = options;
  }

  /** Hands over some of a video's frames, as {@link Video#read} does. */
  void read(Pictures pictures, int frameCount, int[] frames, Video.Receiver receiver)
      throws VideoException, IOException {
    if (frames.length == 0) {
      return;
    }
    FrameReader.Output converted =
        (frame, picture) -> receiver.accept(frame, new Decoded(picture, current));
    if (!options.deinterlace()) {
      pictures.read(frames, converted);
      return;
    }
    try (ProgressiveRead read =
        new ProgressiveRead(frames, frameCount, display.interlaced(), converted)) {
      pictures.read(toDecode(frames, frameCount), read);
    }
  }

  /** Returns the frames whose pictures it takes to make some. */
  int[] toDecode(int[] frames, int frameCount) {
    return options.deinterlace() && display.interlaced()
        ? ProgressiveRead.withNeighbours(frames, frameCount)
        : frames;
  }

  private boolean needsTonemap(AVFrame picture) {
    return options.hdr() == DecodeOptions.Hdr.TONEMAP && DisplayInfo.isHdr(picture.color_trc());
  }

  private AVFrame inStandardRange(AVFrame picture) throws VideoException {
    if (!needsTonemap(picture)) {
      return picture;
    }
    if (tonemapper == null) {
      tonemapper = new Tonemapper();
    }
    return tonemapper.map(picture);
  }

  @Override
  public void close() {
    List.copyOf(kept).forEach(Kept::close);
    swscale.close();
    patches.close();
    unturned.close();
    current.close();
    window.close();
    if (tonemapper != null) {
      tonemapper.close();
    }
  }

  private class Decoded implements NativeFrame, Luma.Source {
    private final AVFrame picture;
    private final Canvas canvas;
    private final Size converted;
    private @Nullable RgbImage rgb;

    Decoded(AVFrame picture, Canvas canvas) throws VideoException {
      this.picture = picture;
      this.canvas = canvas;
      this.converted = display.converted(new Size(picture.height(), picture.width()), options);
    }

    @Override
    public Size size() {
      return display.orientation().apply(converted);
    }

    @Override
    public RgbImage rgb() throws VideoException {
      if (rgb == null) {
        Canvas first = display.orientation() == Orientation.UPRIGHT ? canvas : unturned;
        rgb =
            display
                .orientation()
                .apply(swscale.convert(inStandardRange(picture), first.at(converted)), canvas);
      }
      return rgb;
    }

    void freeCanvas() {
      rgb = null;
      canvas.close();
    }

    @Override
    public RgbRows rows(Patch patch) throws VideoException {
      boolean asStored = display.orientation() == Orientation.UPRIGHT && !needsTonemap(picture);
      return rgb == null && asStored && PatchConverter.takes(picture, converted)
          ? patches.rows(picture, patch)
          : RgbRows.of(rgb(), patch);
    }

    @Override
    public AVFrame picture() throws VideoException {
      return inStandardRange(picture);
    }

    @Override
    public Orientation orientation() {
      return display.orientation();
    }

    @Override
    public Luma luma() throws VideoException {
      return LumaPlane.takes(picture)
          ? new LumaPlane(picture, orientation(), size())
          : Luma.of(rgb());
    }

    @Override
    public Frame cropped(Region region) {
      return new CroppedFrame(this, region, window);
    }

    @Override
    public Retained retain() throws VideoException {
      Kept frame = new Kept(Picture.sharing(picture));
      kept.add(frame);
      return frame;
    }
  }

  /** Stays in the decoder's format, at half the size of RGB, until its pixels are asked for. */
  private final class Kept extends Decoded implements Frame.Retained {
    private final Picture owned;

    private final long bytes;

    Kept(Picture owned) throws VideoException {
      super(owned.frame(), new Canvas());
      this.owned = owned;

      this.bytes = Picture.bytes(owned.frame());
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void dropConversions() {
      freeCanvas();
    }

    @Override
    public void close() {
      kept.remove(this);
      owned.close();
      freeCanvas();
    }
  }
}
