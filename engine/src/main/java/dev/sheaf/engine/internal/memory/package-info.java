/** The router and the shards joined in memory, for the test kit and for Sheaf's own tests. */
@NullMarked
package dev.sheaf.engine.internal.memory;

import org.jspecify.annotations.NullMarked;
