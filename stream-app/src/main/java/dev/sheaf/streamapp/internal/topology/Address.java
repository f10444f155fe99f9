package dev.sheaf.streamapp.internal.topology;

import org.jspecify.annotations.Nullable;

/** Where a record goes. It stands in as the record's key, so that one sink serves every topic. */
record Address(String topic, int partition, byte @Nullable [] key) {}
