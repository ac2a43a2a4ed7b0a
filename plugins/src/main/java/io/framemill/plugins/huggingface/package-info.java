/**
 * The video processors of {@code transformers} 5.17. Each class is a line of {@link
 * io.framemill.plugins.huggingface.Processor}, which pairs a rule for frames with a rule for sizes.
 */
@NullMarked
package io.framemill.plugins.huggingface;

import org.jspecify.annotations.NullMarked;
