/** Samples, their statistics, the targets, and how they are printed. */
@NullMarked
package dev.sheaf.bench.internal.report;

import org.jspecify.annotations.NullMarked;
