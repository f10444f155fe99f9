/** Take streams: each is a worker of the pool http, and an instance's streams share a mailbox. */
@NullMarked
package dev.sheaf.streamapp.internal.http.take;

import org.jspecify.annotations.NullMarked;
