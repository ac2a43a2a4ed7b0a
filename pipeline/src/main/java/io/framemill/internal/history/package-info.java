/** What runs have learnt of a video, and the line of the ledger that sums it up. */
@NullMarked
package io.framemill.internal.history;

import org.jspecify.annotations.NullMarked;
