/**
 * Framemill as a library. This package and {@code io.framemill.scores} are public API.
 *
 * <p>{@link io.framemill.Framemill} is a whole job as one Beam transform. To put a step of your own
 * into it, chain {@link io.framemill.ReadVideos}, {@link io.framemill.SampleFrames}, {@link
 * io.framemill.DecodeFrames}, {@link io.framemill.ResizeFrames} and {@link
 * io.framemill.WriteDataset}. {@link io.framemill.ExtractClips} turns requests of your own into
 * clips, without a dataset, and {@link io.framemill.Clips} reads one video without Beam.
 */
@NullMarked
package io.framemill;

import org.jspecify.annotations.NullMarked;
