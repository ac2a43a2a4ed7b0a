/**
 * A video file as packets: its container, what is wrong with that, and what its packets say of
 * themselves.
 */
@NullMarked
package io.framemill.plugins.container;

import org.jspecify.annotations.NullMarked;
