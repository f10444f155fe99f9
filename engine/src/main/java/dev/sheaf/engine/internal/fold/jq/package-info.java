/** Runs users' jq deterministically and within a budget. */
@NullMarked
package dev.sheaf.engine.internal.fold.jq;

import org.jspecify.annotations.NullMarked;
