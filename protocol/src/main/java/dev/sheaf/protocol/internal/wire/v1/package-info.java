/**
 * Version 1 of the protocol, which the workers and clients of release 0.1.0 speak. Its fields have
 * no tags, only an order, and nothing here ever changes.
 */
@NullMarked
package dev.sheaf.protocol.internal.wire.v1;

import org.jspecify.annotations.NullMarked;
