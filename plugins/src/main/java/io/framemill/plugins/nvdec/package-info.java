/**
 * The {@code nvdec} decoder. {@link GpuPool} decides whether to take a read, and {@link GpuRead}
 * runs it beside the caller, on a decoder from {@link KeptDecoders} if one fits.
 */
@NullMarked
package io.framemill.plugins.nvdec;

import org.jspecify.annotations.NullMarked;
