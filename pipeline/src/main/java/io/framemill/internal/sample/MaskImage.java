package io.framemill.internal.sample;

import io.framemill.internal.isolate.Failures;
import io.framemill.spi.Blob;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Region;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.stream.DoubleStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.jspecify.annotations.Nullable;

/** The object ids of one frame: a PNG's places in its palette, or its levels of grey. */
record MaskImage(Raster ids) {
  private static final int MAX_BYTES = 1 << 29;

  /** Reads a mask, which must have its frame's size. */
  static MaskImage read(Blob file, Size frame) throws VideoException {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    try (ImageInputStream in =
        new MemoryCacheImageInputStream(new ByteArrayInputStream(bytesOf(file)))) {
      reader.setInput(in, true, true);
      Size size = Limits.checkSize(reader.getHeight(0), reader.getWidth(0));
      if (!size.equals(frame)) {
        throw wrong(
            file,
            "is %s, but its frame is %s; take masks of the frames' size".formatted(size, frame));
      }
      BufferedImage image = reader.read(0);
      ColorModel colours = image.getColorModel();
      boolean isGrey = colours.getNumColorComponents() == 1 && colours.getComponentSize(0) <= 8;
      if (!(colours instanceof IndexColorModel || isGrey)) {
        throw wrong(
            file,
            "holds colours or 16-bit values, not ids; save it with a palette, or in 8-bit grey");
      }
      return new MaskImage(image.getRaster());
    } catch (IOException e) {
      throw new VideoException(
          Reason.DAMAGED,
          "its mask " + file.location() + " is no PNG, or is cut short or corrupt; replace it",
          e);
    } finally {
      reader.dispose();
    }
  }

  /** Reads the file whole, so that a fault of its storage is not taken for one of the PNG. */
  private static byte[] bytesOf(Blob file) throws VideoException {
    try (InputStream in = Channels.newInputStream(file.open())) {
      return in.readNBytes(MAX_BYTES);
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  static VideoException wrong(Blob file, String cause) {
    return new VideoException(Reason.BAD_PARAMS, "its mask " + file.location() + " " + cause);
  }

  MaskImage cropped(@Nullable Region part) {
    return part == null
        ? this
        : new MaskImage(
            ids.createChild(
                part.left(), part.top(), part.size().width(), part.size().height(), 0, 0, null));
  }

  /** Writes one view into a tensor of zeros, and so leaves what a resize pads as background. */
  void write(Resize resize, int view, byte[] tensor, int offset) {
    Resize.Corner corner = resize.views().get(view);
    Size output = resize.output();
    int[] rows = nearest(ids.getHeight(), resize.scaled().height());
    int[] columns = nearest(ids.getWidth(), resize.scaled().width());
    int[] row = new int[ids.getWidth()];
    int right = Math.min(output.width(), columns.length - corner.left());
    int bottom = Math.min(output.height(), rows.length - corner.top());
    for (int y = Math.max(0, -corner.top()); y < bottom; y++) {
      ids.getSamples(0, rows[y + corner.top()], row.length, 1, 0, row);
      for (int x = Math.max(0, -corner.left()); x < right; x++) {
        tensor[offset + y * output.width() + x] = (byte) row[columns[x + corner.left()]];
      }
    }
  }

  /** Returns the source pixel under each target pixel's centre, with Pillow's rounding of ties. */
  private static int[] nearest(int source, int target) {
    double step = (double) source / target;
    return DoubleStream.iterate(step / 2, centre -> centre + step)
        .limit(target)
        .mapToInt(centre -> Math.min(source - 1, (int) centre))
        .toArray();
  }
}
