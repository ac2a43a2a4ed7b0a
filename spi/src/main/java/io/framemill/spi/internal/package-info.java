/** What Framemill asks of its own native code. It is no part of the SPI, and may change. */
@NullMarked
package io.framemill.spi.internal;

import org.jspecify.annotations.NullMarked;
