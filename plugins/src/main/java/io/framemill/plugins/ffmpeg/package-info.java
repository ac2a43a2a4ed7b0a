/**
 * The {@code ffmpeg} decoder.
 *
 * <p>{@code Indexer} learns which packet carries which frame. {@code Stretch} says which packets a
 * set of frames needs, and {@code FrameReader} decodes those on a {@code Device}, checking every
 * picture that comes out against the index.
 */
@NullMarked
package io.framemill.plugins.ffmpeg;

import org.jspecify.annotations.NullMarked;
