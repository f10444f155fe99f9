/** Reads the service's messages as release 0.1.0 wrote them. Nothing here ever changes. */
@NullMarked
package dev.sheaf.engine.internal.v1;

import org.jspecify.annotations.NullMarked;
