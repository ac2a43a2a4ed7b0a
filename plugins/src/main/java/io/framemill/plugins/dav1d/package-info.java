/** Finds and calls dav1d, the fast AV1 decoder, where the machine has it. */
@NullMarked
package io.framemill.plugins.dav1d;

import org.jspecify.annotations.NullMarked;
