/** The HTTP server: its settings, its access check and its table of routes. */
@NullMarked
package dev.sheaf.streamapp.internal.http;

import org.jspecify.annotations.NullMarked;
