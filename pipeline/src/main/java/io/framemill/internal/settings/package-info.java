/** What the flags say to make of a video, and the plugins that this takes. */
@NullMarked
package io.framemill.internal.settings;

import org.jspecify.annotations.NullMarked;
