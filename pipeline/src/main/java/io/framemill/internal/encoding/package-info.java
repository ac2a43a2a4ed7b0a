/** How a row stores its frames: as a tensor, as images, or as a video. */
@NullMarked
package io.framemill.internal.encoding;

import org.jspecify.annotations.NullMarked;
