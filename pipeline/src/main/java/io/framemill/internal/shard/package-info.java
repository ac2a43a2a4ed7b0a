/** The kinds of shard file. Each maps types of values, and knows no feature. */
@NullMarked
package io.framemill.internal.shard;

import org.jspecify.annotations.NullMarked;
