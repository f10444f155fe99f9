/** The service's topics: what they must be, and keeping them so. */
@NullMarked
package dev.sheaf.streamapp.internal.topics;

import org.jspecify.annotations.NullMarked;
