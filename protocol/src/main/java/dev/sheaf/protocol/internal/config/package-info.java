/** A namespace's configuration: types' defaults and queues' limits. */
@NullMarked
package dev.sheaf.protocol.internal.config;

import org.jspecify.annotations.NullMarked;
