/** How contributions join a batch, in the list form and the custom form. Start at {@link Fold}. */
@NullMarked
package dev.sheaf.engine.internal.fold;

import org.jspecify.annotations.NullMarked;
