/** Keeps a shard's short-lived entries out of its store, and logs their changes in bulk. */
@NullMarked
package dev.sheaf.engine.internal.shard.journal;

import org.jspecify.annotations.NullMarked;
