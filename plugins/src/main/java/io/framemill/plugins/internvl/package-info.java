/** InternVL's loader. */
@NullMarked
package io.framemill.plugins.internvl;

import org.jspecify.annotations.NullMarked;
