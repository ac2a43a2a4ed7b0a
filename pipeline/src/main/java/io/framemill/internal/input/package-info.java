/** Folders, globs and manifests, read as a stream of requests for videos. */
@NullMarked
package io.framemill.internal.input;

import org.jspecify.annotations.NullMarked;
