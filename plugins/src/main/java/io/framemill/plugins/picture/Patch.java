package io.framemill.plugins.picture;

import java.util.BitSet;

/**
 * The pixels of a frame that something reads: the same columns of some rows.
 *
 * @param left the first column
 * @param right the column after the last
 */
public record Patch(BitSet rows, int left, int right) {
  int width() {
    return right - left;
  }
}
