/** Frees the disk of the chunks that no job needs. */
@NullMarked
package dev.sheaf.streamapp.internal.chunks;

import org.jspecify.annotations.NullMarked;
