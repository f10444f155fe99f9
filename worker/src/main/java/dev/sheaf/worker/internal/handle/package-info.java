/** Calls users' handlers and turns what they do into outcomes. */
@NullMarked
package dev.sheaf.worker.internal.handle;

import org.jspecify.annotations.NullMarked;
