/** The use of OpenTelemetry, which may be absent from the class path. */
@NullMarked
package dev.sheaf.client.internal.trace;

import org.jspecify.annotations.NullMarked;
