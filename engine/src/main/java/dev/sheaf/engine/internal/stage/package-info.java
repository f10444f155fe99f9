/**
 * What the router, the shards and the dispatcher need of their runtime: Kafka Streams, or memory.
 */
@NullMarked
package dev.sheaf.engine.internal.stage;

import org.jspecify.annotations.NullMarked;
