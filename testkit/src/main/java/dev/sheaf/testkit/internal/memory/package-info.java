/** Connects a real client to the engine in memory. */
@NullMarked
package dev.sheaf.testkit.internal.memory;

import org.jspecify.annotations.NullMarked;
