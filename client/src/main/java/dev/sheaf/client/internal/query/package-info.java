/** Reads and repairs that span the shards, for HTTP and the command. */
@NullMarked
package dev.sheaf.client.internal.query;

import org.jspecify.annotations.NullMarked;
