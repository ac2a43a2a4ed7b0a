package io.framemill.spi;

/**
 * Sees the frames of one clip as they are decoded, before the resize, and gives a number. One
 * thread uses it.
 *
 * @param <P> what it needs of a frame, such as a small picture or a score
 */
public interface Measure<P> {
  /** Returns what takes from each frame all that this measure needs of it. */
  Preview<P> preview();

  /**
   * Takes the preview of the clip's next frame. Frames come in the clip's order, and one that the
   * clip repeats comes again. Other measures get the same object, so do not change it.
   */
  void add(P preview) throws VideoException;

  /** Returns a finite number, once all frames have been added. */
  double value() throws VideoException;

  /**
   * A way to preview frames. Make it a constant, an enum or a record, so that measures share the
   * work of equal ones.
   *
   * @param <P> what it makes of a frame
   */
  @FunctionalInterface
  interface Preview<P> {
    /** Returns something small that outlives the frame, and depends on nothing else. */
    P of(Frame frame) throws VideoException;
  }
}
