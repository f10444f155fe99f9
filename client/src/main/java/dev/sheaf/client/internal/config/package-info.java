/** Reads and changes the configuration in Kafka, for the service, the command, HTTP and Java. */
@NullMarked
package dev.sheaf.client.internal.config;

import org.jspecify.annotations.NullMarked;
