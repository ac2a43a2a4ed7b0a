/** Does the work on videos where it cannot hang a job. {@link ClipReader} is the way in. */
@NullMarked
package io.framemill.internal.reader;

import org.jspecify.annotations.NullMarked;
