/**
 * Reads a file's sound on its video's clock. A scan cuts the track into chunks and gives each its
 * place in time; a read decodes the chunks that it needs, and resamples them.
 */
@NullMarked
package io.framemill.plugins.sound;

import org.jspecify.annotations.NullMarked;
