/** What every route shares: requests, responses and their two formats. */
@NullMarked
package dev.sheaf.streamapp.internal.http.call;

import org.jspecify.annotations.NullMarked;
