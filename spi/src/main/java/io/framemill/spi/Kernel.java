package io.framemill.spi;

/** A way to scale pictures. Make it an enum or a record, so that equal kernels share work. */
@FunctionalInterface
public interface Kernel {
  /** Returns a scaler to one size, for one thread. */
  Scaler open(Size target);

  /**
   * Returns a scaler to a resize's scaled size. It may save the work on pixels that no view shows,
   * and leave anything in them.
   */
  default Scaler open(Resize resize) {
    return open(resize.scaled());
  }

  /** Returns whether its scalers use {@link Frame#raw()}, which a staged run must then carry. */
  default boolean readsRawPictures() {
    return false;
  }

  /** Scales frames of any size to one size. */
  @FunctionalInterface
  interface Scaler extends AutoCloseable {
    /** Scales a frame. The result need last only until the next call, and no longer than it. */
    Pixels scale(Frame frame) throws VideoException;

    /** Frees its buffers. */
    @Override
    default void close() {}
  }
}
