/** The HTTP server: its settings, its guards and its table of routes. */
@NullMarked
package dev.sheaf.streamapp.internal.http;

import org.jspecify.annotations.NullMarked;
