package io.framemill.plugins.images;

import static org.bytedeco.opencv.global.opencv_core.CV_VERSION_MAJOR;
import static org.bytedeco.opencv.global.opencv_core.CV_VERSION_MINOR;
import static org.bytedeco.opencv.global.opencv_core.CV_VERSION_REVISION;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltInDecoder;
import io.framemill.spi.Blob;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import io.framemill.spi.internal.NameOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The {@code images} decoder. */
@AutoService(DecoderFactory.class)
public final class ImagesDecoder extends BuiltInDecoder {
  private static final double RATE = 30;
  private static final Pattern IMAGE_NAME =
      Pattern.compile("(?is)(.*)\\.(jpe?g|png|bmp|tiff|webp)");

  public ImagesDecoder() {
    super(
        "images",
        "One image, a folder of them or a list: JPEG, PNG, BMP, TIFF and WebP.",
        OptionalInt.of(30));
  }

  @Override
  public boolean claims(Source source) {
    return !(source instanceof Source.Named);
  }

  @Override
  public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
    if (source instanceof Source.File file) {
      ImageFile image =
          ImageFile.of(file.blob())
              .orElseThrow(
                  () ->
                      new DeclinedException(
                          Reason.UNREADABLE, "it is no JPEG, PNG, BMP, TIFF or WebP image"));
      return new ImageSequence(
          describe(VideoInfo.Kind.IMAGE, List.of(image)).build(), List.of(image), options);
    }
    if (source instanceof Source.ImageList list) {
      List<ImageFile> images = readHeaders(list.files(), options);
      return new ImageSequence(
          describe(VideoInfo.Kind.IMAGE_LIST, images).build(), images, options);
    }
    List<Blob> files = framesAmong(((Source.Folder) source).files());
    List<ImageFile> images = readHeaders(NameOrder.sorted(files, Blob::fileName), options);
    VideoInfo.Builder info = describe(VideoInfo.Kind.IMAGE_FOLDER, images);
    if (!NameOrder.isSeries(files.stream().map(ImagesDecoder::stem).toList())) {
      info.warning("its images are not one numbered series, so they were ordered by name");
    }
    return new ImageSequence(info.build(), images, options);
  }

  /** SAM 3 does not know ".tif", so such files count only in a folder that has no other images. */
  private static List<Blob> framesAmong(List<Blob> files) {
    List<Blob> images =
        files.stream().filter(blob -> IMAGE_NAME.matcher(blob.fileName()).matches()).toList();
    return images.isEmpty()
        ? files.stream().filter(blob -> blob.fileName().matches("(?is).*\\.tif")).toList()
        : images;
  }

  private static String stem(Blob blob) {
    return blob.fileName().substring(0, blob.fileName().lastIndexOf('.'));
  }

  private static List<ImageFile> readHeaders(List<Blob> files, DecodeOptions options)
      throws VideoException, IOException {
    if (files.isEmpty()) {
      throw new DeclinedException(
          Reason.NO_VIDEO,
          "it holds no JPEG, PNG, BMP, TIFF or WebP images; name a video file, or a folder of"
              + " frames");
    }
    List<ImageFile> images = new ArrayList<>(Limits.checkFrames(files.size()));
    for (Blob file : files) {
      options.checkDeadline();
      images.add(
          ImageFile.of(file)
              .orElseThrow(
                  () ->
                      new VideoException(
                          Reason.UNREADABLE,
                          file.fileName()
                              + " is no JPEG, PNG, BMP, TIFF or WebP image; replace it")));
    }
    return images;
  }

  private static VideoInfo.Builder describe(VideoInfo.Kind kind, List<ImageFile> images) {
    List<Size> sizes = images.stream().map(ImageFile::size).toList();
    return VideoInfo.atRate(sizes.get(0), sizes.size(), RATE).images(kind, sizes);
  }

  @Override
  public Map<String, String> describe() {
    // These constants are inlined, so a job of videos need not load OpenCV to record them.
    return Map.of(
        "version",
        "OpenCV " + CV_VERSION_MAJOR + "." + CV_VERSION_MINOR + "." + CV_VERSION_REVISION);
  }
}
