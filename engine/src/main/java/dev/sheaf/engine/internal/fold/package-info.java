/** What folding does to items and payloads. */
@NullMarked
package dev.sheaf.engine.internal.fold;

import org.jspecify.annotations.NullMarked;
