/** What an enqueue may say, and the checks and keys that follow from it. */
@NullMarked
package dev.sheaf.protocol.internal.enqueue;

import org.jspecify.annotations.NullMarked;
