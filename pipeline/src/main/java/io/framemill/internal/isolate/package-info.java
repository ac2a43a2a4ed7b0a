/** Deadlines, threads and child processes, so that no video can hang or crash a job. */
@NullMarked
package io.framemill.internal.isolate;

import org.jspecify.annotations.NullMarked;
