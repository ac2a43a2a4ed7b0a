/** Turning a finished dataset into a folder of MP4 files and captions. */
@NullMarked
package io.framemill.internal.export;

import org.jspecify.annotations.NullMarked;
