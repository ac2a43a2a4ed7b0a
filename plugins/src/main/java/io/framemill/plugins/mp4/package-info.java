/** Writes clips as MP4 files, with the bundled FFmpeg's encoders. */
@NullMarked
package io.framemill.plugins.mp4;

import org.jspecify.annotations.NullMarked;
