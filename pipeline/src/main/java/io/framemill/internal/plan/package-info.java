/** Prices a job, checks it before anything is written, and packs its work into shards. */
@NullMarked
package io.framemill.internal.plan;

import org.jspecify.annotations.NullMarked;
