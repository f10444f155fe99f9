/** The threads and Kafka clients of a worker. */
@NullMarked
package dev.sheaf.worker.internal.work;

import org.jspecify.annotations.NullMarked;
