package io.framemill.internal.encoding;

import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** JPEG and PNG, by the JDK's own codecs. */
public final class Images {
  private static final int SHOWN_QUALITY = 85;

  private Images() {}

  /** Encodes a picture; {@code quality} counts for JPEG alone. */
  public static byte[] encode(RgbImage picture, FrameEncoding encoding, int quality) {
    ImageWriter writer = ImageIO.getImageWritersByFormatName(encoding.name()).next();
    ImageWriteParam parameters = writer.getDefaultWriteParam();
    if (encoding.qualityFlag().isPresent()) {
      parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
      parameters.setCompressionQuality(quality / 100f);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(toAwt(picture), null, null), parameters);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "a picture of " + picture.size() + " cannot be stored as " + encoding.name(), e);
    } finally {
      writer.dispose();
    }
    return bytes.toByteArray();
  }

  public static RgbImage decode(byte[] encoded) throws IOException {
    BufferedImage image =
        ImageIO.read(new MemoryCacheImageInputStream(new ByteArrayInputStream(encoded)));
    if (image == null) {
      throw new IOException("a stored image is no JPEG or PNG");
    }
    // The JDK reads its own files into this form, and would convert it a pixel at a time.
    if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
      return RgbImage.packed(
          new Size(image.getHeight(), image.getWidth()),
          (byte[])
              image.getRaster().getDataElements(0, 0, image.getWidth(), image.getHeight(), null));
    }
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    ByteBuffer rgb = ByteBuffer.allocate(3 * pixels.length);
    for (int pixel : pixels) {
      rgb.put((byte) (pixel >> 16)).put((byte) (pixel >> 8)).put((byte) pixel);
    }
    return RgbImage.packed(new Size(image.getHeight(), image.getWidth()), rgb.array());
  }

  private static BufferedImage toAwt(RgbImage picture) {
    byte[] rgb = picture.toBytes();
    int width = picture.size().width();
    return new BufferedImage(
        new ComponentColorModel(
            ColorSpace.getInstance(ColorSpace.CS_sRGB),
            false,
            false,
            Transparency.OPAQUE,
            DataBuffer.TYPE_BYTE),
        Raster.createInterleavedRaster(
            new DataBufferByte(rgb, rgb.length),
            width,
            picture.size().height(),
            3 * width,
            3,
            new int[] {0, 1, 2},
            null),
        false,
        null);
  }

  /**
   * Returns a picture with no side above some length. Each pixel is the mean of a square of the
   * given one's.
   */
  private static RgbImage shrunk(RgbImage picture, int maxSide) {
    int height = picture.size().height();
    int width = picture.size().width();
    int step = Math.min(Math.min(height, width), (Math.max(height, width) - 1) / maxSide + 1);
    if (step == 1) {
      return picture;
    }
    Size size = new Size(height / step, width / step);
    byte[] rgb = new byte[(int) (3 * size.area())];
    byte[] row = new byte[3 * width];
    for (int y = 0; y < size.height(); y++) {
      int[] sums = new int[3 * size.width()];
      for (int inside = 0; inside < step; inside++) {
        picture.data().get((y * step + inside) * picture.stride(), row);
        addSquares(row, step, sums);
      }
      for (int at = 0; at < sums.length; at++) {
        rgb[y * sums.length + at] = (byte) (sums[at] / (step * step));
      }
    }
    return RgbImage.packed(size, rgb);
  }

  private static void addSquares(byte[] row, int step, int[] sums) {
    for (int x = 0, from = 0; x < sums.length; x += 3) {
      for (int end = from + 3 * step; from < end; from += 3) {
        sums[x] += row[from] & 0xff;
        sums[x + 1] += row[from + 1] & 0xff;
        sums[x + 2] += row[from + 2] & 0xff;
      }
    }
  }

  /** Returns a picture as a JPEG that is good enough to look at, with no side above some length. */
  public static byte[] toShow(RgbImage picture, int maxSide) {
    return encode(shrunk(picture, maxSide), new ImageEncoding.Jpeg(), SHOWN_QUALITY);
  }
}
