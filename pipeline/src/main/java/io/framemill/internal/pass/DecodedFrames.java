package io.framemill.internal.pass;

import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.spi.Clip;
import io.framemill.spi.VideoInfo;
import java.io.Serializable;
import java.util.List;

/**
 * Some neighbouring frames of a clip at full size, with all that it takes to resize them.
 *
 * @param params the manifest row's parameters
 * @param video what the resizer saw of the video
 * @param views the part that they belong to in each view; with its values if these frames start it
 * @param firstSlot where in that part they start
 */
public record DecodedFrames(
    String params,
    VideoInfo video,
    Clip clip,
    List<Row> views,
    int firstSlot,
    List<CopiedFrame> frames)
    implements Serializable {
  /** Returns the header of their part, in its first view. */
  public RowHeader part() {
    return views.get(0).header();
  }

  public DecodedFrames withFrames(List<CopiedFrame> changed) {
    return new DecodedFrames(params, video, clip, views, firstSlot, changed);
  }
}
