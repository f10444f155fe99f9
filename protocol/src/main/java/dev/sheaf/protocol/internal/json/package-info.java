/** JSON with exact numbers: reading, writing, ordering and paths. */
@NullMarked
package dev.sheaf.protocol.internal.json;

import org.jspecify.annotations.NullMarked;
