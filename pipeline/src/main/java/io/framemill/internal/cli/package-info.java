/** The commands of {@code framemill}, and all reading of flags. */
@NullMarked
package io.framemill.internal.cli;

import org.jspecify.annotations.NullMarked;
