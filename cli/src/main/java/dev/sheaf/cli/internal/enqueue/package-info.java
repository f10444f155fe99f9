/** Sends the enqueues in files to the service. */
@NullMarked
package dev.sheaf.cli.internal.enqueue;

import org.jspecify.annotations.NullMarked;
