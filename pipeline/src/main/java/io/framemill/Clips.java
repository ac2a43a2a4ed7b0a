package io.framemill;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.reader.ClipReader;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the clips of one video in this process, without Beam and without a dataset. */
public final class Clips {
  private Clips() {}

  /**
   * Returns the rows that a job would write for a video, raw and in order. They are all in memory.
   *
   * <p>Random frames are drawn from {@code --seed} and the video's id, which here is the file's
   * name. A job knows a video by its path from the input folder, or as its manifest spells it: pass
   * that as {@code --id} to get the job's frames.
   *
   * @param video a path or URL, as {@code --input} takes it
   * @param flags such as {@code --recipe=vjepa2}
   * @throws UsageException if a flag is wrong
   * @throws VideoException if a job would skip or fail this video
   */
  public static List<ClipTensor> read(String video, String... flags)
      throws VideoException, IOException {
    VideoFlags parsed = Flags.parse(new VideoFlags(), List.of(flags));
    List<ClipTensor> clips = new ArrayList<>();
    try (ClipReader reader = new ClipReader(parsed.settings(), parsed.isolate(), "Clips")) {
      reader.read(parsed.request(video), row -> clips.add(new ClipTensor(row)));
    }
    return clips;
  }
}
