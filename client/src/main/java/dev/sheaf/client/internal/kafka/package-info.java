/** Topic names, client settings and connection errors, shared by all of Sheaf's Kafka clients. */
@NullMarked
package dev.sheaf.client.internal.kafka;

import org.jspecify.annotations.NullMarked;
