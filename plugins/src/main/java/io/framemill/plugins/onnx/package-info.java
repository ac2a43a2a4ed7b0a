/** Models of pictures as measures, by ONNX Runtime. */
@NullMarked
package io.framemill.plugins.onnx;

import org.jspecify.annotations.NullMarked;
