/**
 * A shard: the only authority on its jobs. Each thing that can happen to a job has a small class
 * here. Start at {@link ShardSteps}, which calls them.
 */
@NullMarked
package dev.sheaf.engine.internal.shard;

import org.jspecify.annotations.NullMarked;
