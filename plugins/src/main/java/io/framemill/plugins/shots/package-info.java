/** The {@code shots} sampler: finding cuts, and the clips between them. */
@NullMarked
package io.framemill.plugins.shots;

import org.jspecify.annotations.NullMarked;
