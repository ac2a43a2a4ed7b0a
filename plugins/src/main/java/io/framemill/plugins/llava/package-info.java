/** LLaVA-Video's loader. */
@NullMarked
package io.framemill.plugins.llava;

import org.jspecify.annotations.NullMarked;
