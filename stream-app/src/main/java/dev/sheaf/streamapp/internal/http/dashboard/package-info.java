/** The dashboard's files, and the data that it needs beyond the public routes. */
@NullMarked
package dev.sheaf.streamapp.internal.http.dashboard;

import org.jspecify.annotations.NullMarked;
