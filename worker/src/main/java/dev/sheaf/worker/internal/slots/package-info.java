/** A worker's bookkeeping. It has no threads, no clock and no Kafka, so a simulation can run it. */
@NullMarked
package dev.sheaf.worker.internal.slots;

import org.jspecify.annotations.NullMarked;
