/** Keeps a backlog of enqueues from holding up workers, or the enqueues of other partitions. */
@NullMarked
package dev.sheaf.streamapp.internal.valve;

import org.jspecify.annotations.NullMarked;
