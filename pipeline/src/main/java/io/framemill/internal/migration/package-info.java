/** All that serves only the datasets of older releases. */
@NullMarked
package io.framemill.internal.migration;

import org.jspecify.annotations.NullMarked;
