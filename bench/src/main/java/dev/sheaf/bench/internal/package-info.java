/** The benchmark's command, and the list of what it measures. */
@NullMarked
package dev.sheaf.bench.internal;

import org.jspecify.annotations.NullMarked;
