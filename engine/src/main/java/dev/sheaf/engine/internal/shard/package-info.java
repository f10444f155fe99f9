/**
 * A shard: the only authority on its jobs. One small class for each thing that can happen to one.
 */
@NullMarked
package dev.sheaf.engine.internal.shard;

import org.jspecify.annotations.NullMarked;
