/** Limits on queues and the turns of tenants, measured where handlers start. */
@NullMarked
package dev.sheaf.bench.internal.flow;

import org.jspecify.annotations.NullMarked;
