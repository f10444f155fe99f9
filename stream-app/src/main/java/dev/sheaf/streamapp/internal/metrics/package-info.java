/** The service's Prometheus metrics. */
@NullMarked
package dev.sheaf.streamapp.internal.metrics;

import org.jspecify.annotations.NullMarked;
