/** A shard's stored jobs, with the indexes and counts that follow from them. */
@NullMarked
package dev.sheaf.engine.internal.shard.state;

import org.jspecify.annotations.NullMarked;
