package io.framemill.internal.pass;

import io.framemill.internal.isolate.Deadline;

/** Extends a piece's time limit by the work that comes to light. */
record TimeAllowance(Deadline deadline, long pixelsAPicture) {
  /** The default limit allows for decoding this slowly. */
  static final double SLOWEST_PIXELS_PER_SECOND = 5e6;

  void forPictures(long pictures) {
    deadline.allow(pictures * (pixelsAPicture / SLOWEST_PIXELS_PER_SECOND));
  }
}
