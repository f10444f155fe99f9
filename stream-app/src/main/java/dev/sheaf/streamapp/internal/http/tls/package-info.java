/** The HTTP server's certificates: read from PEM files, and again when those change. */
@NullMarked
package dev.sheaf.streamapp.internal.http.tls;

import org.jspecify.annotations.NullMarked;
