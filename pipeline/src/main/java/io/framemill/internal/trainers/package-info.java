/** The dataset configs of the programs that train video generators, and what those do to clips. */
@NullMarked
package io.framemill.internal.trainers;

import org.jspecify.annotations.NullMarked;
