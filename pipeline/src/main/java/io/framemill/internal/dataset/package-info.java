/**
 * The files of a dataset: how a shard is committed, what is known of each video, and the ledger.
 */
@NullMarked
package io.framemill.internal.dataset;

import org.jspecify.annotations.NullMarked;
