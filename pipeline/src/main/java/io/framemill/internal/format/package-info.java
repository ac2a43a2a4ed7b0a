/** Rows, the encodings of their frames, and the shard files that hold them. */
@NullMarked
package io.framemill.internal.format;

import org.jspecify.annotations.NullMarked;
