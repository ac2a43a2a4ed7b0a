/** Reads AV1's headers, to leave out the frames that no wanted frame is predicted from. */
@NullMarked
package io.framemill.plugins.av1;

import org.jspecify.annotations.NullMarked;
