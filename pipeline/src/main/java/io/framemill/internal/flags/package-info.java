/** Turns flags into settings, for the command line and the library alike. */
@NullMarked
package io.framemill.internal.flags;

import org.jspecify.annotations.NullMarked;
