package dev.sheaf.streamapp.internal.topology;

import org.jspecify.annotations.Nullable;

/**
 * The topic, partition and key of an outgoing record. It travels through Streams as the record's
 * key, so that one sink can write to every topic.
 */
record Address(String topic, int partition, byte @Nullable [] key) {}
