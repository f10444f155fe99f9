/** The dispatcher: matches free worker slots with the earliest deadlines of all shards. */
@NullMarked
package dev.sheaf.engine.internal.dispatch;

import org.jspecify.annotations.NullMarked;
