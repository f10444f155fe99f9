/** The router: validates each enqueue and passes it to its shard. */
@NullMarked
package dev.sheaf.engine.internal.route;

import org.jspecify.annotations.NullMarked;
