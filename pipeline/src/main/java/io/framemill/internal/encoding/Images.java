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
}
