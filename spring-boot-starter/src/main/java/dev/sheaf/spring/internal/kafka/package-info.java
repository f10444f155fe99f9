/** Reaches the Kafka that the application's settings describe. */
@NullMarked
package dev.sheaf.spring.internal.kafka;

import org.jspecify.annotations.NullMarked;
