/** Reads any Parquet file: a manifest, a table of videos, or a shard. */
@NullMarked
package io.framemill.internal.parquet;

import org.jspecify.annotations.NullMarked;
