/** Runs the router, the shards and the dispatcher as one Kafka Streams application. */
@NullMarked
package dev.sheaf.streamapp.internal.topology;

import org.jspecify.annotations.NullMarked;
