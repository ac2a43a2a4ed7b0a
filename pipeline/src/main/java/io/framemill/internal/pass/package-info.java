/** Decodes a piece into rows. {@link Pass} has the stages, from top to bottom. */
@NullMarked
package io.framemill.internal.pass;

import org.jspecify.annotations.NullMarked;
