/** Tars and zips, read as if they were folders. */
@NullMarked
package io.framemill.internal.archive;

import org.jspecify.annotations.NullMarked;
