/** What every measurement needs: a broker, input, a running Sheaf, and a check of arrivals. */
@NullMarked
package dev.sheaf.bench.internal.rig;

import org.jspecify.annotations.NullMarked;
