/**
 * Runs the routers, the shards and the dispatcher as one Kafka Streams application. Each of these
 * <em>stages</em> is a Streams task, and many tasks share one stream thread.
 *
 * <p>A <em>lap</em> is a thread's work between two polls, and has one or more rounds. In a
 * <em>round</em> Streams gives each task a <em>turn</em>, in which it processes records; then it
 * runs the <em>ticks</em>, in which stages do what time has made due; and only then may it commit.
 */
@NullMarked
package dev.sheaf.streamapp.internal.topology;

import org.jspecify.annotations.NullMarked;
