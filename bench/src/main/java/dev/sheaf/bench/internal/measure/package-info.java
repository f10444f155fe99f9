/** One class for each kind of measurement. */
@NullMarked
package dev.sheaf.bench.internal.measure;

import org.jspecify.annotations.NullMarked;
