/** The routes of the HTTP API. */
@NullMarked
package dev.sheaf.streamapp.internal.http.routes;

import org.jspecify.annotations.NullMarked;
