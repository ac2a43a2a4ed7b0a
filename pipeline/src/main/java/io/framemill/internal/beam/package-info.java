/** The steps, shuffles and coders that the public transforms are made of. */
@NullMarked
package io.framemill.internal.beam;

import org.jspecify.annotations.NullMarked;
