/** The second pass, which adds columns to a finished dataset. */
@NullMarked
package io.framemill.internal.annotate;

import org.jspecify.annotations.NullMarked;
