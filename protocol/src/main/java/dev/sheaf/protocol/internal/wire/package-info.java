/** The binary messages between clients, workers and the service. */
@NullMarked
package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.NullMarked;
