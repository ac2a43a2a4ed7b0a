package io.framemill.internal.pass;

import io.framemill.internal.row.RowHeader;
import io.framemill.internal.sample.RowShapes;
import io.framemill.spi.Clip;
import io.framemill.spi.Region;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A clip on its way through a pass.
 *
 * @param video as the resizer saw it
 * @param crop what is left of its frames without their bars; null if that is all
 * @param whole its header, in its first view and in one part
 * @param sound is asked only by those who need it
 * @param values by view, those that are to be stored; none before it is judged
 */
record PlannedClip(
    Clip clip,
    VideoInfo video,
    @Nullable Region crop,
    Resize resize,
    RowHeader whole,
    Supplier<ClipSound> sound,
    List<List<Value>> values) {
  /** Takes a pass's clips, in order. */
  @FunctionalInterface
  interface Receiver {
    void accept(PlannedClip clip) throws VideoException, IOException;
  }

  int number() {
    return whole.position().clip();
  }

  /** Returns its frames, numbered in the whole video. */
  int[] frames() {
    return whole.frameIndices();
  }

  List<Value> valuesOf(RowHeader row) {
    return values.isEmpty() ? List.of() : values.get(row.position().view());
  }

  PlannedClip with(List<List<Value>> known) {
    return new PlannedClip(clip, video, crop, resize, whole, sound, known);
  }

  /** Plans it again, as if its video were a part of each frame. */
  PlannedClip croppedTo(Region part, RowShapes shapes) throws VideoException, IOException {
    VideoInfo cropped = video.croppedTo(part.size());
    Resize other = shapes.resize(cropped, clip);
    return new PlannedClip(
        clip,
        cropped,
        part,
        other,
        shapes.header(clip, other, number(), whole.position().clips()),
        sound,
        values);
  }

  /** Returns the part of its source frames that it shows. */
  Region picture() {
    return crop == null ? Region.of(video.size(clip.frames()[0])) : crop;
  }

  /** See {@link ClipInfo#enlargement}. */
  double enlargement() {
    Size source = picture().size();
    return Math.max(
        (double) resize.scaled().height() / source.height(),
        (double) resize.scaled().width() / source.width());
  }
}
