/** A row: a key and typed values, and the columns that hold them. */
@NullMarked
package io.framemill.internal.row;

import org.jspecify.annotations.NullMarked;
