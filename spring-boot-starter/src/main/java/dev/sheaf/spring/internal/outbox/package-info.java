/** The outbox's table, and the relay that empties it. */
@NullMarked
package dev.sheaf.spring.internal.outbox;

import org.jspecify.annotations.NullMarked;
