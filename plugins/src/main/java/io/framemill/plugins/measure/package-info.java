/** The built-in measures, which all look at small grey pictures. */
@NullMarked
package io.framemill.plugins.measure;

import org.jspecify.annotations.NullMarked;
