/** Pictures as the bytes of a tensor. */
@NullMarked
package io.framemill.internal.tensor;

import org.jspecify.annotations.NullMarked;
