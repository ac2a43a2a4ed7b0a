/** The columns that are added to a finished dataset, in files beside its shards. */
@NullMarked
package io.framemill.internal.columns;

import org.jspecify.annotations.NullMarked;
