/** The commands that show and repair jobs and queues. */
@NullMarked
package dev.sheaf.cli.internal.inspect;

import org.jspecify.annotations.NullMarked;
