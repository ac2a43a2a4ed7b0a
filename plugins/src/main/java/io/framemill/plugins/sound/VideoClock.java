package io.framemill.plugins.sound;

/** Turns a file's times into its video's, which start at the first frame and never go back. */
@FunctionalInterface
public interface VideoClock {
  /** Returns the seconds to add to the time of a packet, given where in the file that starts. */
  double shiftOf(double time, long position);
}
