package io.framemill.plugins.images;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_COLOR;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_IGNORE_ORIENTATION;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imdecode;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2RGB;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;

import com.drew.imaging.FileType;
import com.drew.imaging.FileTypeDetector;
import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.Directory;
import com.drew.metadata.Metadata;
import com.drew.metadata.bmp.BmpHeaderDirectory;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.jpeg.JpegDirectory;
import com.drew.metadata.png.PngDirectory;
import com.drew.metadata.webp.WebpDirectory;
import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Mats;
import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Orientation;
import io.framemill.spi.Blob;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.bytedeco.opencv.opencv_core.Mat;

/**
 * An image whose header has been read, so that its size is known before memory is spent on it.
 *
 * @param blob its bytes
 * @param type its format, whatever its name says
 * @param size its upright size
 * @param orientation what brings it upright
 */
record ImageFile(Blob blob, FileType type, Size size, Orientation orientation) {
  private static final long MAX_BYTES = 1 << 29;
  private static final int TIFF_PREVIEW_OR_MASK = 0b101;
  private static final char TIFF_EXTRA_SAMPLES = 338;
  private static final char TIFF_ASSOCIATED_ALPHA = 1;

  /** Where a format keeps its size. */
  private record SizeTags(Class<? extends Directory> directory, int height, int width) {}

  private static final Map<FileType, SizeTags> SIZE_TAGS =
      Map.of(
          FileType.Jpeg,
              new SizeTags(
                  JpegDirectory.class,
                  JpegDirectory.TAG_IMAGE_HEIGHT,
                  JpegDirectory.TAG_IMAGE_WIDTH),
          FileType.Png,
              new SizeTags(
                  PngDirectory.class, PngDirectory.TAG_IMAGE_HEIGHT, PngDirectory.TAG_IMAGE_WIDTH),
          FileType.Bmp,
              new SizeTags(
                  BmpHeaderDirectory.class,
                  BmpHeaderDirectory.TAG_IMAGE_HEIGHT,
                  BmpHeaderDirectory.TAG_IMAGE_WIDTH),
          FileType.WebP,
              new SizeTags(
                  WebpDirectory.class,
                  WebpDirectory.TAG_IMAGE_HEIGHT,
                  WebpDirectory.TAG_IMAGE_WIDTH),
          FileType.Tiff,
              new SizeTags(
                  ExifIFD0Directory.class,
                  ExifDirectoryBase.TAG_IMAGE_HEIGHT,
                  ExifDirectoryBase.TAG_IMAGE_WIDTH));

  /** Reads a header; empty if the file is no image of a known format. */
  static Optional<ImageFile> of(Blob blob) throws VideoException, IOException {
    try (SeekableByteChannel channel = blob.open();
        InputStream in = new BufferedInputStream(Channels.newInputStream(channel))) {
      FileType detected =
          channel.size() == 0 ? FileType.Unknown : FileTypeDetector.detectFileType(in);
      // A TIFF whose first directory follows its header has the signature of Sony's raw files.
      FileType type = detected == FileType.Arw ? FileType.Tiff : detected;
      SizeTags tags = SIZE_TAGS.get(type);
      if (tags == null) {
        return Optional.empty();
      }
      if (channel.size() > MAX_BYTES) {
        throw new VideoException(
            Reason.TOO_LARGE,
            "the image "
                + blob.fileName()
                + " is above the limit of "
                + MAX_BYTES
                + " bytes; make it smaller");
      }
      Metadata metadata = ImageMetadataReader.readMetadata(in, channel.size(), type);
      int height = number(metadata, tags.directory, tags.height).orElseThrow(() -> broken(blob));
      int width = number(metadata, tags.directory, tags.width).orElseThrow(() -> broken(blob));
      Orientation orientation =
          Orientation.ofExif(
              number(metadata, ExifIFD0Directory.class, ExifDirectoryBase.TAG_ORIENTATION)
                  .orElse(1));
      // A bitmap stored from the top down has a negative height.
      Size stored = Limits.checkSize(Math.abs((long) height), width);
      if (hasMorePictures(type, metadata, channel)) {
        throw new DeclinedException(
            Reason.UNSUPPORTED_CODEC,
            "the image "
                + blob.fileName()
                + " is animated or has several pages; "
                + (type == FileType.Png
                    ? "list it as a video of its own, with ffmpeg among the decoders"
                    : "convert it to a video, an animated PNG or a folder of frames"));
      }
      return Optional.of(new ImageFile(blob, type, orientation.apply(stored), orientation));
    } catch (ImageProcessingException | EOFException e) {
      throw broken(blob);
    }
  }

  /** OpenCV would give the first picture of such a file, and say nothing of the others. */
  private static boolean hasMorePictures(FileType type, Metadata metadata, SeekableByteChannel file)
      throws IOException {
    return switch (type) {
      case Png -> isAnimatedPng(file);
      case WebP ->
          metadata.getDirectoriesOfType(WebpDirectory.class).stream()
              .anyMatch(
                  webp ->
                      Boolean.TRUE.equals(webp.getBooleanObject(WebpDirectory.TAG_IS_ANIMATION)));
      case Tiff -> {
        // Previews and masks are marked as such, or at least are smaller.
        List<Integer> widths =
            metadata.getDirectoriesOfType(ExifDirectoryBase.class).stream()
                .filter(
                    page ->
                        (requireNonNullElse(
                                    page.getInteger(ExifDirectoryBase.TAG_NEW_SUBFILE_TYPE), 0)
                                & TIFF_PREVIEW_OR_MASK)
                            == 0)
                .map(page -> page.getInteger(ExifDirectoryBase.TAG_IMAGE_WIDTH))
                .filter(Objects::nonNull)
                .toList();
        yield widths.stream().skip(1).anyMatch(width -> width >= widths.get(0));
      }
      default -> false;
    };
  }

  private static boolean isAnimatedPng(SeekableByteChannel file) throws IOException {
    DataInputStream in = new DataInputStream(Channels.newInputStream(file));
    for (long at = 8; ; ) {
      file.position(at);
      at += 12 + Integer.toUnsignedLong(in.readInt());
      String chunk = new String(in.readNBytes(4), ISO_8859_1);
      if (chunk.equals("acTL") || chunk.equals("IDAT")) {
        return chunk.equals("acTL") && in.readInt() > 1;
      }
    }
  }

  private static Optional<Integer> number(
      Metadata metadata, Class<? extends Directory> kind, int tag) {
    return metadata.getDirectoriesOfType(kind).stream()
        .map(directory -> directory.getInteger(tag))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static VideoException broken(Blob blob) {
    return new VideoException(
        Reason.DAMAGED, "the image " + blob.fileName() + " is cut short or corrupt; replace it");
  }

  /** Returns the picture as upright 8-bit RGB. Alpha is dropped, unless it is laid over white. */
  RgbImage decode(boolean overWhite) throws VideoException, IOException {
    byte[] bytes;
    try (InputStream in = Channels.newInputStream(blob.open())) {
      bytes = in.readAllBytes();
    }
    if (type == FileType.Jpeg && !endsItsLastScan(bytes)) {
      throw broken(blob);
    }
    if (type == FileType.Tiff) {
      keepColoursUnderAlpha(bytes);
    }
    Natives.loadOpenCv();
    try (Mat encoded = new Mat(1, bytes.length, CV_8U);
        Canvas turned = new Canvas()) {
      encoded.data().put(bytes);
      try (Mat pixels = imdecode(encoded, IMREAD_COLOR | IMREAD_IGNORE_ORIENTATION)) {
        if (pixels.empty()) {
          throw broken(blob);
        }
        if (overWhite) {
          Alpha.layOverWhite(pixels, type, encoded);
        }
        cvtColor(pixels, pixels, COLOR_BGR2RGB);
        // OpenCV turns a TIFF whatever it is told.
        RgbImage upright =
            type == FileType.Tiff
                ? Mats.image(pixels)
                : orientation.apply(Mats.image(pixels), turned);
        if (!upright.size().equals(size)) {
          throw broken(blob);
        }
        return RgbImage.packed(size, upright.toBytes());
      }
    }
  }

  /** libtiff multiplies colours by their alpha, unless the file says that this was done already. */
  private static void keepColoursUnderAlpha(byte[] bytes) {
    ByteBuffer tiff =
        ByteBuffer.wrap(bytes).order(bytes[0] == 'I' ? LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    int directory = tiff.getInt(4);
    int entries = directory > 0 && directory < bytes.length - 2 ? tiff.getChar(directory) : 0;
    for (int at = directory + 2; entries > 0 && at + 12 <= bytes.length; entries--, at += 12) {
      if (tiff.getChar(at) == TIFF_EXTRA_SAMPLES && tiff.getInt(at + 4) == 1) {
        tiff.putChar(at + 8, TIFF_ASSOCIATED_ALPHA);
      }
    }
  }

  /** libjpeg fills the rest of a cut picture with grey, so look for the end-of-image marker. */
  private static boolean endsItsLastScan(byte[] jpeg) {
    boolean inScan = false;
    for (int at = 2; at + 1 < jpeg.length; at++) {
      int marker = jpeg[at] == (byte) 0xff ? jpeg[at + 1] & 0xff : 0;
      if (marker == 0xd9) {
        return inScan;
      }
      boolean hasLength = marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8);
      if (hasLength && at + 3 < jpeg.length) {
        inScan |= marker == 0xda;
        at += 1 + ((jpeg[at + 2] & 0xff) << 8 | (jpeg[at + 3] & 0xff));
      }
    }
    return false;
  }
}
