package io.framemill.spi;

import java.io.IOException;
import java.util.List;

/**
 * Describes stored clips in words. A worker's process opens one, and calls it on {@linkplain
 * #requests several} threads at once. Framemill stores each answer as it comes, so that no clip is
 * asked for again.
 */
public interface Captioner extends AutoCloseable {
  /** Returns what it is to be shown of each clip. */
  Input input();

  /** Returns how many calls of {@link #caption} a worker may have under way, whatever its cores. */
  default int requests() {
    return 1;
  }

  /** Prepares it, and finds out whether it can work at all. A failure stops the job. */
  default void open() throws IOException {}

  /**
   * Returns a clip's caption, and waits for it. A blank one counts as {@link Reason#REFUSED}. It
   * has to end by itself, so give requests a time limit.
   *
   * @throws VideoException if this clip gets none, such as for {@link Reason#REFUSED} or {@link
   *     Reason#CUT_OFF}
   * @throws UnusableException if no other clip would get one either
   * @throws IOException if the next job may have more luck
   */
  String caption(Shown clip) throws VideoException, IOException;

  /** Frees what {@link #open} made. */
  @Override
  default void close() {}

  /** The form in which a captioner gets a clip. */
  sealed interface Input {
    /**
     * Some frames, spread evenly from the first to the last, each as a JPEG file.
     *
     * @param count how many; a shorter clip gives all that it has
     * @param maxSide a frame with a longer side is shrunk
     */
    record Frames(int count, int maxSide) implements Input {}

    /** The whole clip as one MP4 file, with any sound. */
    record Mp4() implements Input {}
  }

  /** One view of a clip, as a captioner is shown it. Framemill implements this. */
  interface Shown {
    /** Returns the id of its first row. */
    String id();

    /** Returns its video's caption, which may be empty. */
    String caption();

    /** Returns its video's label, which may be empty. */
    String label();

    /** Returns what {@link Input} asks for: JPEG files in order, or one MP4 file. */
    List<Value.File> files();
  }

  /** Stops the job, as for a wrong key. The captions so far stay. */
  final class UnusableException extends IOException {
    private static final long serialVersionUID = 1;

    /** Creates the exception, with a message that names the cause and the way out. */
    public UnusableException(String message) {
      super(message);
    }
  }
}
