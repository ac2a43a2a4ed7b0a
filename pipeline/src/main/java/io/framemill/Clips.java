package io.framemill;

import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import io.framemill.internal.config.Settings;
import io.framemill.internal.input.Entry;
import io.framemill.internal.work.Piece;
import io.framemill.internal.work.RowTask;
import io.framemill.internal.work.Supervisor;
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
    Flags parsed = Flags.parse(List.of(flags), Flags.ID_KEY);
    parsed.allowOnly(Settings.KEYS);
    Settings settings = Settings.of(parsed);
    List<ClipTensor> clips = new ArrayList<>();
    try (Supervisor supervisor = new Supervisor(parsed.isSet(Flag.ISOLATE))) {
      supervisor.run(
          new RowTask(Piece.whole(Entry.single(video, parsed)), settings),
          row -> clips.add(new ClipTensor(row)));
    }
    return clips;
  }
}
