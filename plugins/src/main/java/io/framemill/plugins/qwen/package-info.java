/** The two loaders of Qwen's vision-language models. */
@NullMarked
package io.framemill.plugins.qwen;

import org.jspecify.annotations.NullMarked;
