/** Settings, threads and error messages, shared by all of Sheaf's Kafka clients. */
@NullMarked
package dev.sheaf.client.internal.kafka;

import org.jspecify.annotations.NullMarked;
