/** Asks the sampler for a video's clips, and says what those come to. */
@NullMarked
package io.framemill.internal.sample;

import org.jspecify.annotations.NullMarked;
