/** The captioner for servers that speak OpenAI's chat completions. */
@NullMarked
package io.framemill.internal.openai;

import org.jspecify.annotations.NullMarked;
