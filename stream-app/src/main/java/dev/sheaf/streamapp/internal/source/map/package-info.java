/** Makes the records of a source's topic into enqueues. */
@NullMarked
package dev.sheaf.streamapp.internal.source.map;

import org.jspecify.annotations.NullMarked;
