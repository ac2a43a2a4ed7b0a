/** Looks a video's file up, takes its fingerprint, and opens it with a decoder. */
@NullMarked
package io.framemill.internal.video;

import org.jspecify.annotations.NullMarked;
