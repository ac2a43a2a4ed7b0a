/** What the input asks of one video, and where that lies. */
@NullMarked
package io.framemill.internal.request;

import org.jspecify.annotations.NullMarked;
