package io.framemill.internal.sample;

import static java.util.stream.Collectors.groupingBy;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Blob;
import io.framemill.spi.Reason;
import io.framemill.spi.Region;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row's folder of masks, as DAVIS and YouTube-VOS ship them: a PNG for some or all frames, whose
 * values are the ids of objects. Each is cut and scaled as its frame is.
 */
public final class ObjectMasks {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final VideoInfo video;
  private final Map<Integer, Blob> byFrame = new HashMap<>();
  private final Deadline deadline;

  /**
   * Gives each mask its frame: the image of the same name, or a video file's frame of that number.
   *
   * @param frameNames the file name of each frame; none for a video file
   */
  ObjectMasks(
      String folder, List<Blob> files, VideoInfo video, List<String> frameNames, Deadline deadline)
      throws VideoException {
    this.video = video;
    this.deadline = deadline;
    Map<String, List<Integer>> frames =
        IntStream.range(0, video.frameCount())
            .boxed()
            .collect(
                groupingBy(
                    frame -> frameNames.isEmpty() ? frame.toString() : key(frameNames.get(frame))));
    for (Blob file : files) {
      if (Locations.extension(file.location()).equals("png")) {
        List<Integer> own = frames.get(key(file.fileName()));
        if (own == null) {
          throw MaskImage.wrong(
              file,
              "belongs to no frame; name it "
                  + (frameNames.isEmpty()
                      ? "by its frame's number, from 0 to " + (video.frameCount() - 1)
                      : "as its image is, such as " + frameNames.get(0)));
        }
        for (int frame : own) {
          Blob other = byFrame.put(frame, file);
          if (other != null) {
            throw MaskImage.wrong(file, "is for the frame of " + other.fileName() + "; keep one");
          }
        }
      }
    }
    if (byFrame.isEmpty()) {
      throw new VideoException(
          Reason.BAD_PARAMS,
          "its mask folder %s holds no PNG; name one with a PNG of all objects for each frame"
              .formatted(Locations.scrub(folder)));
    }
  }

  /** Returns a file's name without its extension, and a number without its leading zeros. */
  private static String key(String fileName) {
    String stem = fileName.replaceFirst("\\.[^.]*$", "");
    return NUMBER.matcher(stem).matches() ? new BigInteger(stem).toString() : stem;
  }

  /** Returns what a user should know if some frames have no mask. */
  Optional<String> warning() {
    return byFrame.size() == video.frameCount()
        ? Optional.empty()
        : Optional.of(
            "it has masks for %s of its %s frames; the tensor has_mask says which"
                .formatted(byFrame.size(), video.frameCount()));
  }

  /** Returns the masks of a row's frames, and which frames have one. */
  public List<Tensor> tensors(RowHeader row, @Nullable Region crop, Resize resize)
      throws VideoException {
    Size size = row.size();
    int area = (int) size.area();
    byte[] ids = new byte[row.frames() * area];
    byte[] present = new byte[row.frames()];
    for (int slot = 0; slot < row.frames(); slot++) {
      deadline.check();
      int frame = row.frameIndices()[slot];
      Blob file = byFrame.get(frame);
      if (file != null) {
        present[slot] = 1;
        MaskImage.read(file, video.size(frame))
            .cropped(crop)
            .write(resize, row.position().view(), ids, slot * area);
      }
    }
    return List.of(
        new Tensor("mask", "uint8", "THW", List.of(row.frames(), size.height(), size.width()), ids),
        new Tensor("has_mask", "uint8", "T", List.of(row.frames()), present));
  }
}
