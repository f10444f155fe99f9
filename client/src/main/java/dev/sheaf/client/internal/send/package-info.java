/** Sends enqueues and commands, and matches the answers to them. */
@NullMarked
package dev.sheaf.client.internal.send;

import org.jspecify.annotations.NullMarked;
