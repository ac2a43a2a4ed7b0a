/** The stores of Cloud Storage, S3 and web servers. */
@NullMarked
package io.framemill.internal.remote;

import org.jspecify.annotations.NullMarked;
