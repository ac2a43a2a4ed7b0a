/** LTX-2, as its own trainer loads clips. */
@NullMarked
package io.framemill.plugins.ltx;

import org.jspecify.annotations.NullMarked;
