/** Files of any scheme behind one interface. */
@NullMarked
package io.framemill.internal.storage;

import org.jspecify.annotations.NullMarked;
