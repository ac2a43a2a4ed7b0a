/**
 * Everything that a Framemill plugin needs.
 *
 * <p>A plugin is a {@link io.framemill.spi.SamplerFactory}, {@link
 * io.framemill.spi.ResizerFactory}, {@link io.framemill.spi.MeasureFactory}, {@link
 * io.framemill.spi.DecoderFactory} or {@link io.framemill.spi.RecipeFactory} that is registered for
 * {@link java.util.ServiceLoader}. Users name it with a {@link io.framemill.spi.Spec}. Only that
 * text travels to workers, so plugins need not be serializable.
 */
@NullMarked
package io.framemill.spi;

import org.jspecify.annotations.NullMarked;
