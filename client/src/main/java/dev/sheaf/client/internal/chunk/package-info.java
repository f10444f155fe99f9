/** Large payloads, which travel as chunks on a topic of their own. */
@NullMarked
package dev.sheaf.client.internal.chunk;

import org.jspecify.annotations.NullMarked;
