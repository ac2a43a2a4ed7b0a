/** Turns one request for a video into rows. {@link ClipReader} is the way in. */
@NullMarked
package io.framemill.internal.clip;

import org.jspecify.annotations.NullMarked;
