/** The loader that Wan is fine-tuned with. */
@NullMarked
package io.framemill.plugins.wan;

import org.jspecify.annotations.NullMarked;
