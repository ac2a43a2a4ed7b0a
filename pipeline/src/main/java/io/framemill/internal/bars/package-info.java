/** Finds the black bars around a clip's picture. */
@NullMarked
package io.framemill.internal.bars;

import org.jspecify.annotations.NullMarked;
