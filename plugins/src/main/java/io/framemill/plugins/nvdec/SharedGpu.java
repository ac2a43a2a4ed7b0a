package io.framemill.plugins.nvdec;

/** A GPU, with what all reads on it share. */
record SharedGpu(Gpu device, Slots sessions, KeptDecoders kept) {
  /** Counting a session takes a system call. */
  private static final int MAX_COUNTED = 32;

  /** Returns how many reads it has, of any process. */
  int load() {
    return sessions.takenAmong(MAX_COUNTED);
  }
}
