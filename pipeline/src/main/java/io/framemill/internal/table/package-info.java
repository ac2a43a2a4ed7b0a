/** Text files and tables as people save them, read as rows of JSON. */
@NullMarked
package io.framemill.internal.table;

import org.jspecify.annotations.NullMarked;
