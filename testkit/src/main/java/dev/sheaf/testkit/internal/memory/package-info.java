/** The service's stages, joined in memory. */
@NullMarked
package dev.sheaf.testkit.internal.memory;

import org.jspecify.annotations.NullMarked;
