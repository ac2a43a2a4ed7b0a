/**
 * Tells which clips are copies of each other: their signatures, an index of those, and the groups
 * that matches form.
 */
@NullMarked
package io.framemill.internal.copies;

import org.jspecify.annotations.NullMarked;
