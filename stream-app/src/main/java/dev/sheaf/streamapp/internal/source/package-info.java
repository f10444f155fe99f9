/** Runs the configuration's sources, which turn the records of other topics into enqueues. */
@NullMarked
package dev.sheaf.streamapp.internal.source;

import org.jspecify.annotations.NullMarked;
